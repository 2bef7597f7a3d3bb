/// A device's refusal of an action.
package struct UPnPFault: Error, Equatable, Sendable, CustomStringConvertible {
    package let code: Int
    /// The device's own wording, which may be empty.
    package let reason: String

    package init(_ code: Int, _ reason: String = "") {
        self.code = code
        self.reason = reason
    }

    package static let invalidAction = UPnPFault(401, "Invalid Action")
    package static let invalidArguments = UPnPFault(402, "Invalid Args")
    package static let actionFailed = UPnPFault(501, "Action Failed")

    package var description: String { reason.isEmpty ? "UPnP error \(code)" : "UPnP error \(code), \(reason)" }
}
