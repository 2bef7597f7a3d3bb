import HearthBase
import HearthNet
import HubCore
import MediaEngine
import MediaModel
import Synchronization

/// A stream's sound at addresses on the media port, for one player.
final class SoundOutlet: Sendable {
    /// Best first: WAV adds no delay and no loss, nearly every player takes MP3, and the rest take bare samples.
    private static let forms: [(format: SoundStream.Format, mimeType: String, fileExtension: String)] = [
        (.wav, "audio/wav", "wav"), (.mp3, "audio/mpeg", "mp3"), (.l16, "audio/L16;rate=48000;channels=2", "l16"),
    ]
    /// Some players probe a stream while they play it.
    private static let mostReaders = 4

    let id = [UInt8].random(count: 16).hex
    private let stream: LiveStream
    private let admits: @Sendable (IPv4Address) -> Bool
    private let readers = Mutex<[SoundStream]>([])
    private let closed = Promise<Void>()

    /// - Parameter admits: Anyone in the home can ask a player what it plays, so knowing the address is not enough.
    init(_ stream: LiveStream, admits: @escaping @Sendable (IPv4Address) -> Bool) {
        self.stream = stream
        self.admits = admits
    }

    func item(titled title: String) -> MediaItem {
        let forms = Self.forms.map { offered in
            var form = MediaItem.Form(
                url: "\(MediaPort.livePrefix)\(id).\(offered.fileExtension)", mimeType: offered.mimeType)
            form.describe(.live)
            return form
        }
        var item = MediaItem(
            MediaRef(.live(id: id), namedBy: .network), info: MediaInfo(kind: .radio, title: title), form: forms[0])
        item.alternatives = Array(forms.dropFirst())
        return item
    }

    /// How far into its newest reader's stream a packet that arrives now will be. Nil while nobody reads.
    var liveEdge: Duration? { readers.withLock { $0.last }?.liveEdge }

    /// Ends every reader's response.
    func close() { closed.succeed(()) }

    func respond(to request: HTTPRequest) throws -> HTTPResponse {
        guard let form = Self.forms.first(where: { $0.fileExtension == request.path.fileExtension }) else {
            return .notFound
        }
        guard admits(request.remote.address) else {
            throw Failure(.forbidden, "This stream is only for the player that was chosen.")
        }
        guard readers.withLock({ $0.count }) < Self.mostReaders else {
            throw Failure(.limit, "A player can have at most \(Self.mostReaders) streams at once.")
        }
        return .live(type: form.mimeType, encoder: { try SoundStream(form.format) }) { [self] encoder, work in
            readers.withLock { $0.append(encoder) }
            defer { readers.withLock { $0.removeAll { $0 === encoder } } }
            try await stream.feed(encoder) { _ in try await race(work, { try await self.closed.value }) }
        }
    }
}

/// The outlets that are open.
final class SoundOutlets: Sendable {
    private let open = Mutex<[String: SoundOutlet]>([:])

    init(on mediaPort: MediaPort) {
        mediaPort.mount(MediaPort.livePrefix) { [self] request in
            guard ["GET", "HEAD"].contains(request.method) else { return .notFound }
            return try open.withLock { $0[request.path.fileStem] }?.respond(to: request) ?? .notFound
        }
    }

    /// Serves an outlet during `work`.
    func serving(_ outlet: SoundOutlet, during work: () async throws -> Void) async rethrows {
        open.withLock { $0[outlet.id] = outlet }
        defer {
            open.withLock { $0[outlet.id] = nil }
            outlet.close()
        }
        try await work()
    }
}
