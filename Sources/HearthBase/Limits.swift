/// The bounds on what others can make the hub hold. Past one, the refusal names it.
package enum Limits {
    package static let requestHeaderBytes = 32 << 10
    package static let requestBodyBytes = 8 << 20
    package static let uploadBytes = 8 << 30
    package static let replyBytes = 64 << 20
    package static let devices = 1_024
    package static let subscriptions = 1_024
    package static let connections = 1_024
    package static let queueEntries = 100_000

    package static let tooManyConnections = "At most \(connections) connections are served at once."

    /// A limit in bytes as people write it: "8 MB".
    package static func describe(bytes: Int) -> String {
        for (shift, unit) in [(30, "GB"), (20, "MB"), (10, "KB")] where bytes >= 1 << shift {
            return "\(bytes >> shift) \(unit)"
        }
        return "\(bytes) bytes"
    }
}
