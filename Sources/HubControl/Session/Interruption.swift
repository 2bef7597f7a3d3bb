import HearthBase
import HubCore
import MediaModel
import Synchronization

/// A live stream that a player was given in place of its queue.
final class Interruption: LiveTrack {
    /// How long a player may go on reporting its former track.
    private static let startingTime = Duration.seconds(12)

    let url: String
    /// A track of the queue that the player may go on to when the stream ends.
    private let leftover: String?
    private let player: any Player
    private let session: PlayerSession?
    private let start = ContinuousClock.now
    private let wasSeen = Atomic(false)

    init(url: String, leftover: String?, player: any Player, session: PlayerSession?) {
        self.url = url
        self.leftover = leftover
        self.player = player
        self.session = session
    }

    func report() async throws -> PlayerReport? {
        let report = try await player.report()
        guard let track = report.track, !track.url.isEmpty else { return report }
        if track.isAt(url) {
            wasSeen.store(true, ordering: .relaxed)
            return report
        }
        let mayBeStale = !wasSeen.load(ordering: .relaxed) && start.duration(to: .now) < Self.startingTime
        return mayBeStale ? PlayerReport(state: .buffering) : nil
    }

    func retitle(as item: MediaItem) async throws { try await session?.retitle(url, as: item) }

    func stop() async throws {
        let track = try await player.report().track
        let addresses = [url, leftover].compactMap(\.self)
        if let track, addresses.contains(where: track.isAt) { try await player.stop() }
        await session?.endInterruption()
    }
}

/// A live stream in the forms that one player may take.
struct LiveOffer {
    private let item: MediaItem
    private let player: any Player
    private let negotiator: FormatNegotiator
    private let preferred: Cue

    init(_ item: MediaItem, by link: PlayerLink) async throws {
        self.item = item
        player = link.player
        negotiator = await link.negotiator()
        guard let preferred = try await negotiator.cue(forLive: item) else {
            throw Failure(
                .unsupported, "It takes a live stream in no form that the hub sends.", hint: "Choose another player.")
        }
        self.preferred = preferred
    }

    /// Returns the address that the player took.
    func play() async throws -> String {
        var refusedTypes: Set<String> = []
        let cue = try await preferred.offer(to: { try await player.play($0.track) }) { refused in
            refusedTypes.insert(MIMEType.canonical(refused.track.mimeType ?? ""))
            return try await negotiator.cue(forLive: item, refusedTypes: refusedTypes)
        }
        return cue.track.url
    }
}
