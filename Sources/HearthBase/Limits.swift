/// The bounds on what others can make the hub hold. Past one, the refusal names it.
package enum Limits {
    package static let requestHeaderBytes = 32 << 10
    /// For a request that has no reason to be larger.
    package static let requestBodyBytes = 128 << 10
    /// For one that may list a whole queue.
    package static let listBodyBytes = 8 << 20
    package static let uploadBytes = 8 << 30
    /// For a description, an event or the answer to a command.
    package static let replyBytes = 1 << 20
    /// For a page of a library or of a player's queue.
    package static let pageBytes = 16 << 20
    /// For a cover or subtitles.
    package static let attachmentBytes = 8 << 20
    package static let playlistBytes = 32 << 20
    /// For a photo, and for what a child process prints.
    package static let photoBytes = 64 << 20
    package static let addressBytes = 16 << 10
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
