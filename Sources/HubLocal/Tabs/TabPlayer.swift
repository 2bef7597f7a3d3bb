import HearthBase
import HearthNet
import HubCore
import MediaLibrary
import MediaModel
import Synchronization

/// A browser tab as a player. The hub keeps its queue, and converts what it cannot play.
///
/// A command is taken to have worked until the tab says otherwise, and a report from before the latest command is
/// ignored, so the end of one track is never mistaken for the end of the next.
final class TabPlayer: SeekingPlayer, VolumeControl {
    let record: FacetRecord
    let commands: AsyncStream<TabCommand>
    private let outbox: AsyncStream<TabCommand>.Continuation
    private let playable: PlayerProfile
    private let latest: Mutex<TabReport>
    private let changes = Broadcast<Void>()
    private let subtitleFetch = Mutex<Task<Void, Never>?>(nil)

    init(_ offer: TabOffer, at address: IPv4Address, isSecure: Bool = false) throws {
        guard (1...64).contains(offer.tab.utf8.count),
            offer.tab.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber) })
        else { throw Failure(.invalid, "A tab's id must be 1 to 64 letters or digits.") }
        let name = try offer.name.asName(of: "device")
        var record = FacetRecord(
            id: "tab:" + offer.tab, driver: "tab", name: name, address: "\(address)", location: "", roles: [.player])
        record.isTransient = true
        record.hardwareIDs = [record.id]
        record.model = "Browser"

        var profile = offer.profile
        profile.fetchesPlainHTTP = !isSecure
        profile.takesWebRTC = offer.types.contains(MIMEType.sdp)
        playable = profile
        record.features = Feature.implied(by: playable).union([.play, .live, .seek, .volume])
        self.record = record
        let channel = AsyncStream<TabCommand>.makeStream(bufferingPolicy: .bufferingNewest(64))
        commands = channel.stream
        outbox = channel.continuation
        latest = Mutex(TabReport(tab: offer.tab, serial: 0, state: .stopped, volume: 100, muted: false))
    }

    func disconnect() {
        subtitleFetch.withLock { $0.take() }?.cancel()
        outbox.finish()
    }

    func hear(_ told: TabReport) {
        var report = told
        report.position = Quantity.seconds.checked(told.position)
        report.track?.duration = told.track?.duration.flatMap(MediaInfo.plausible)
        if told.track?.size.map({ Quantity.bytes.holds(Int($0)) }) == false { report.track?.size = nil }
        if told.track?.sampleRate.map(Quantity.sampleRate.holds) == false { report.track?.sampleRate = nil }
        report.volume = told.volume.asVolume
        let isNews = latest.withLock { latest in
            guard report.serial == latest.serial else { return false }
            latest.position = report.position
            return exchange(&latest, with: report) != report
        }
        if isNews { changes.send(()) }
    }

    // MARK: Player

    func profile() -> PlayerProfile { playable }

    func report() -> PlayerReport {
        let tab = latest.withLock { $0 }
        var report = PlayerReport(state: tab.state, track: tab.track, position: tab.position)
        report.problem = tab.problem
        report.blamesMedia = tab.needsTap != true
        report.reachedEnd = tab.ended ?? false
        report.isFollowed = true
        return report
    }

    func follow(changed: @escaping @Sendable () -> Void) async {
        for await _ in changes.subscribe(keeping: 1, startingWith: ()) { changed() }
    }

    func play(_ track: Track) async {
        let fetched = Promise<String?>()
        let wasEarly = Promise<Bool>()
        let fetch = Task {
            let text = await subtitles(of: track)
            fetched.succeed(text)
            let isLate = await attempt("Sending subtitles") { try await !wasEarly.value } == true
            if let text, isLate, !Task.isCancelled { send(TabCommand(action: .subtitles, subtitles: text)) { _ in } }
        }
        subtitleFetch.withLock { exchange(&$0, with: fetch) }?.cancel()
        // Those inside a large film take long to come out, and it starts without them.
        let early = await attempt("Waiting for subtitles") {
            try await withDeadline(.seconds(1), waitingFor: "Their server") { try await fetched.value }
        }
        defer { wasEarly.succeed(early != nil) }
        send(TabCommand(action: .play, track: track, subtitles: early)) { tab in
            tab.state = .buffering
            tab.track = track
            tab.position = 0
            tab.ended = false
            tab.problem = nil
        }
    }

    func pause() { send(TabCommand(action: .pause)) { if $0.state != .stopped { $0.state = .paused } } }

    func resume() {
        send(TabCommand(action: .resume)) {
            if $0.track != nil {
                $0.state = .buffering
                $0.ended = false
            }
        }
    }

    func stop() {
        send(TabCommand(action: .stop)) {
            $0.state = .stopped
            $0.position = 0
            $0.ended = false
        }
    }

    func seek(to seconds: Double) throws {
        guard report().state != .stopped else { throw Failure.nothingToSeek }
        send(TabCommand(action: .seek, position: seconds)) { $0.position = seconds }
    }

    // MARK: VolumeControl

    func loudness() -> (level: Int?, isMuted: Bool?) { latest.withLock { ($0.volume.asVolume, $0.muted) } }

    func setVolume(_ level: Int) {
        send(TabCommand(action: .volume, volume: level.asVolume)) { $0.volume = level.asVolume }
    }

    func changeVolume(by steps: Int) { setVolume((loudness().level ?? 0) + steps.asVolumeChange) }

    func setMuted(_ isMuted: Bool?) {
        let wanted = isMuted ?? (loudness().isMuted != true)
        send(TabCommand(action: .volume, muted: wanted)) { $0.muted = wanted }
    }

    private func send(_ command: TabCommand, expecting effect: (inout TabReport) -> Void) {
        latest.withLock { latest in
            var command = command
            latest.serial += 1
            command.serial = latest.serial
            effect(&latest)
            outbox.yield(command)
        }
        changes.send(())
    }

    /// A video plays without its subtitles if they cannot be had.
    private func subtitles(of track: Track) async -> String? {
        guard let url = track.subtitles else { return nil }
        return await attempt("Fetching subtitles") {
            var call = try MediaAccess.call(to: url, namedBy: record.provenance)
            call.sizeLimit = Limits.attachmentBytes
            call.timeout = .seconds(600)
            let reply = try await call.send()
            return reply.isSuccess ? try await Subtitles.srt(reply.body, named: url) : nil
        }
    }
}
