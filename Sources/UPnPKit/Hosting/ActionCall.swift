import HearthBase
import HearthNet

/// The inputs of an action, already checked against its declaration.
package struct ActionCall: Sendable {
    package let request: HTTPRequest
    private var values: [String: String] = [:]

    package init(_ action: ActionSignature, arguments: SOAPArguments, request: HTTPRequest) throws(UPnPFault) {
        self.request = request
        for input in action.inputs {
            guard let text = arguments[input.name] else { throw UPnPFault(402, "\(input.name) is missing") }
            values[input.name] = try Self.checked(text, as: input)
        }
    }

    package var caller: IPv4Address { request.remote.address }

    package subscript(name: String) -> String {
        guard let value = values[name] else { preconditionFailure("the action has no input named \(name)") }
        return value
    }

    package func int(_ name: String) -> Int { Int(self[name]) ?? 0 }
    package func id(_ name: String) -> UInt32 { UInt32(self[name]) ?? 0 }
    package func bool(_ name: String) -> Bool { self[name] == true.upnpText }

    /// The value in its standard spelling.
    private static func checked(_ text: String, as input: ActionSignature.Argument) throws(UPnPFault) -> String {
        let variable = input.variable
        if let bounds = variable.type.bounds {
            guard let number = Int(text.trimmed), bounds.contains(number) else {
                throw UPnPFault(402, "\(input.name) is not a number of type \(variable.type.rawValue)")
            }
            if let range = variable.range, !range.contains(number) {
                throw UPnPFault(601, "\(input.name) must be from \(range.lowerBound) to \(range.upperBound)")
            }
            return number.upnpText
        }
        if variable.type == .boolean {
            guard let flag = Bool(upnpText: text.trimmed) else {
                throw UPnPFault(402, "\(input.name) is not a boolean")
            }
            return flag.upnpText
        }
        guard !variable.allowedValues.isEmpty else { return text }
        guard let allowed = variable.allowedValues.first(where: { $0.equalsIgnoringCase(text.trimmed) }) else {
            let choices = variable.allowedValues.joined(separator: ", ")
            throw UPnPFault(variable.refusalCode, "\(input.name) must be one of \(choices)")
        }
        return allowed
    }
}
