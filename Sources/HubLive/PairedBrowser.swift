import HearthNet

/// A paired browser or script, for a stream that outlives its request.
package struct PairedBrowser: Sendable {
    /// The id of its token.
    let token: String
    package let name: String
    let request: HTTPRequest
    let untilRevoked: @Sendable () async -> Void

    package init(token: String, name: String, request: HTTPRequest, untilRevoked: @escaping @Sendable () async -> Void)
    {
        self.token = token
        self.name = name
        self.request = request
        self.untilRevoked = untilRevoked
    }
}
