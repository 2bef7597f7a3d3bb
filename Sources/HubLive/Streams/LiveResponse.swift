import HearthBase
import HearthNet
import MediaEngine
import MediaModel

/// The bridge from a stream to a URL, for players that fetch.
extension HTTPResponse {
    /// An endless response. Each reader gets an encoder of its own, and so starts at the live edge.
    ///
    /// - Parameter attach: Feeds the encoder from a stream for as long as the work that it is given runs.
    static func live<Encoder: LiveEncoder>(
        type: String, encoder makeEncoder: @escaping @Sendable () throws -> Encoder,
        attach: @escaping @Sendable (Encoder, _ work: @escaping @Sendable () async throws -> Void) async throws -> Void
    ) -> HTTPResponse {
        let body = Body.stream { write in
            let encoder = try await GStreamer.call(makeEncoder)
            try await attach(encoder) {
                for await bytes in encoder.bytes { try await write(bytes) }
            }
        }
        var response = HTTPResponse(headers: ["Cache-Control": "no-store", "Accept-Ranges": "none"], body: body)
        response.describeStream(type: type, transfer: .live)
        return response
    }
}
