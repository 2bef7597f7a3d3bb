import HearthBase
import HearthNet
import MediaConversion
import MediaEngine
import MediaModel
import Synchronization

/// The bridge from a live picture to HLS, for one player that takes no endless stream.
final class LivePlaylist: Sendable {
    /// Just under a second, which is the shortest that a playlist can state. A player stays three segments behind.
    private static let segmentLength = Duration.milliseconds(800)
    /// A player that has asked for nothing in this time has left.
    private static let patience = Duration.seconds(15)
    /// A sender that makes keyframes only by its own timer, as OBS does, may need this long for three segments.
    private static let longestStart = Duration.seconds(45)

    private let segments = Mutex(LiveSegments(packetIDs: TransportStream.packetIDs))
    private let end = Mutex(ContinuousClock.now + longestStart)
    private let ready = Promise<Void>()

    /// Cuts segments until the player has left.
    ///
    /// - Parameter attach: Feeds the encoder from a stream for as long as the work that it is given runs.
    func run(
        hasSound: Bool,
        attach: (TransportStream, _ work: @escaping @Sendable () async throws -> Void) async throws -> Void
    ) async throws {
        defer { ready.fail(Failure(.disconnected, "The stream has ended.")) }
        let encoder = try await GStreamer.call {
            try TransportStream(hasSound: hasSound, keyframeInterval: Self.segmentLength)
        }
        try await attach(encoder) { try await race({ await self.cut(encoder.bytes) }, self.untilPlayerLeaves) }
    }

    /// The playlist, once it is long enough to begin with.
    func respond(to request: HTTPRequest, address: (_ number: Int) -> String) async throws -> HTTPResponse {
        try await ready.value
        end.withLock { $0 = .now + Self.patience }
        let text = segments.withLock { $0.playlist(address: address) }
        var response = HTTPResponse(bytes: Array(text.utf8), type: MIMEType.hls, for: request)
        response.headers["Cache-Control"] = "no-store"
        return response
    }

    func segment(_ number: Int, for request: HTTPRequest) -> HTTPResponse? {
        segments.withLock { $0.segment(number) }.map { HTTPResponse(bytes: $0, type: "video/mp2t", for: request) }
    }

    private func cut(_ stream: AsyncStream<[UInt8]>) async {
        for await bytes in stream {
            let isReady = segments.withLock { segments in
                segments.add(bytes)
                return segments.isReady
            }
            if isReady { ready.succeed(()) }
        }
    }

    @Sendable private func untilPlayerLeaves() async throws {
        while end.withLock({ $0 > .now }) { try await Task.sleep(for: .seconds(1)) }
    }
}
