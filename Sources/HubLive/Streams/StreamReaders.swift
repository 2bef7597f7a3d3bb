import HearthBase
import MediaEngine
import Synchronization

/// Those who read a live stream's sound from an outlet. Each starts at the live edge.
final class StreamReaders: Sendable {
    private let stream: LiveStream
    private let readers = Mutex<[SoundStream]>([])

    init(_ stream: LiveStream) { self.stream = stream }

    /// How far into the newest reader's stream a packet that arrives now will be. Nil while nobody reads.
    var liveEdge: Duration? { readers.withLock { $0.last }?.liveEdge }

    @Sendable func feed(_ writer: SoundWriter) async throws {
        let reader = try SoundStream(writer)
        readers.withLock { $0.append(reader) }
        defer { readers.withLock { $0.removeAll { $0 === reader } } }
        try await stream.feed(reader) { _ in await untilCancelled() }
    }
}
