import HearthBase
import HearthNet
import HubCore
import MediaEngine
import MediaModel
import Synchronization

/// Live sound at addresses on the media port, for one player.
package final class SoundOutlet: Sendable {
    /// Writes one reader's sound, until cancelled.
    package typealias Feed = @Sendable (SoundWriter) async throws -> Void

    private static let coverExtension = "jpg"
    /// Some players probe a stream while they play it.
    private static let mostReaders = 4
    /// Players take a WAV stream to end at 2 GB, which is a little over three hours.
    package static let longestStream = Duration.seconds(3 * 3600)

    let id = [UInt8].random(count: 16).hex
    private let core: Core
    private let player: Device
    private let rate: Int
    /// Nil for sound that has none.
    private let titles: (@Sendable () -> LiveTitles)?
    private let feed: Feed
    private let readerCount = Atomic(0)
    private let closed = Promise<Void>()

    package init(
        _ core: Core, for player: Device, rate: Int = SoundFormat.live.rate,
        titles: (@Sendable () -> LiveTitles)? = nil, feed: @escaping Feed
    ) {
        self.core = core
        self.player = player
        self.rate = rate
        self.titles = titles
        self.feed = feed
    }

    /// Best first: WAV adds no delay and no loss, nearly every player takes MP3, and the rest take bare samples.
    private var forms: [(format: SoundWriter.Format, mimeType: String, fileExtension: String)] {
        [(.wav, "audio/wav", "wav"), (.mp3, "audio/mpeg", "mp3"), (.l16, "audio/L16;rate=\(rate);channels=2", "l16")]
    }

    /// - Parameter title: What it is called while its sound has no title of its own.
    package func item(titled title: String) -> MediaItem {
        let forms = forms.map { offered in
            var form = MediaItem.Form(
                url: "\(MediaPort.livePrefix)\(id).\(offered.fileExtension)", mimeType: offered.mimeType)
            form.describe(.live)
            return form
        }
        var item = MediaItem(
            MediaRef(.live(id: id), namedBy: .network), info: MediaInfo(kind: .radio, title: title), form: forms[0])
        item.alternatives = Array(forms.dropFirst())
        if let titles = titles?() {
            item.info.title = titles.title ?? title
            item.info.artist = titles.artist
            item.info.album = titles.album
            item.artwork = titles.cover.map { "\(MediaPort.livePrefix)\(id).\(Self.coverExtension)?cover=\($0.tag)" }
        }
        return item
    }

    /// Ends every reader's response.
    func close() { closed.succeed(()) }

    func respond(to request: HTTPRequest) throws -> HTTPResponse {
        // Whichever app shows what the player plays fetches the cover itself.
        if request.path.fileExtension == Self.coverExtension, let cover = titles?().cover {
            return HTTPResponse(type: cover.mimeType, bytes: cover.bytes)
        }
        guard let form = forms.first(where: { $0.fileExtension == request.path.fileExtension }) else {
            return .notFound
        }
        guard admits(request.remote.address) else {
            throw Failure(.forbidden, "This stream is only for the player that was chosen.")
        }
        guard readerCount.load(ordering: .relaxed) < Self.mostReaders else {
            throw Failure(.limit, "A player can have at most \(Self.mostReaders) streams at once.")
        }
        var response = HTTPResponse.live(type: form.mimeType) { [rate] in
            try SoundWriter(form.format, rate: rate)
        } attach: { [self] writer, work in
            readerCount.add(1, ordering: .relaxed)
            defer { readerCount.subtract(1, ordering: .relaxed) }
            try await race(work, { try await self.feed(writer) }, { try await self.closed.value })
        }
        // A player knows bare samples only by the response's type, which it passes over in a stream with titles.
        if let titles, request.headers["Icy-MetaData"] == "1", form.format != .l16 { response.interleave(titles) }
        return response
    }

    /// Anyone in the home can ask a player what it plays, so knowing the address is not enough. A room in a group has
    /// the group's leader fetch for it, and this machine has several addresses.
    private func admits(_ address: IPv4Address) -> Bool {
        let mates = player.summary.features.contains(.group) ? core.devices.offering(.group) : []
        return core.network.owns(address) || ([player] + mates).contains { $0.summary.address == address.description }
    }
}

/// The outlets that are open.
package final class SoundOutlets: Sendable {
    private let open = Mutex<[String: SoundOutlet]>([:])

    init(on mediaPort: MediaPort) {
        mediaPort.mountAcrossOrigins(MediaPort.livePrefix) { [self] request in
            guard request.isGetOrHead else { return .notFound }
            return try open.withLock { $0[request.path.fileStem] }?.respond(to: request) ?? .notFound
        }
    }

    /// Serves an outlet during `work`.
    package func serving(_ outlet: SoundOutlet, during work: () async throws -> Void) async rethrows {
        open.withLock { $0[outlet.id] = outlet }
        defer {
            open.withLock { $0[outlet.id] = nil }
            outlet.close()
        }
        try await work()
    }
}
