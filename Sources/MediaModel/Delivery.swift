import HearthBase

/// What the hub does so that a player can play something, and why.
package struct Delivery: Codable, Equatable, Sendable {
    package enum Method: String, Codable, CaseIterable, Sendable {
        /// The player fetches the media as it is.
        case direct
        /// The hub passes the same bytes on.
        case relay
        /// The streams are copied into another container.
        case remux
        /// At least one stream is encoded anew.
        case convert
    }

    package static let direct = Delivery(.direct, summary: "as it is", reason: nil)

    package let method: Method
    /// Such as "video copied; DTS to AAC".
    package let summary: String
    /// A sentence, such as "It cannot decode DTS." Null for `direct`.
    @Nullable package var reason: String?

    package init(_ method: Method, summary: String, reason: String?) {
        self.method = method
        self.summary = summary
        self.reason = reason
    }
}
