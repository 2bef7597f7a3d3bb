import HearthBase
import HearthNet
import MediaModel

/// Carries out the player's commands and reports what follows from them. It lives on the player's thread.
final class PlayerLoop: PlayerWork {
    /// A server that trickles is never silent for long enough to time out, so waiting has a limit of its own.
    private static let bufferingLimit = Duration.seconds(30)

    private struct Request {
        var item: PlayerItem
        let start: Double
        let due: ContinuousClock.Instant
    }

    private let context: PlaybackContext
    private let report: @Sendable (PlayerEvent) -> Void
    private var request: Request?
    private var playback: (any Playback)?
    private var next: PlayerItem?
    private var isPaused = false
    private var reported: PlaybackStatus?
    private var lastFlowing = ContinuousClock.now
    private var listFetch: Task<Void, Never>?
    /// Kept from one picture to the next, so that a slide show does not flicker.
    private var window: PictureWindow?

    init(context: PlaybackContext, report: @escaping @Sendable (PlayerEvent) -> Void) {
        self.context = context
        self.report = report
    }

    deinit { listFetch?.cancel() }

    /// Whether `step` has work that no wake-up will announce.
    var needsTicks: Bool { request != nil || playback != nil && (!isPaused || window != nil) }

    func perform(_ command: PlayerCommand) {
        switch command {
        case .load(let item, let start, let paused, let delay):
            listFetch?.cancel()
            request = nil
            next = nil
            reported = nil
            isPaused = paused
            lastFlowing = .now
            if delay == 0, (playback as? PicturePlayback)?.jump(to: start, in: item) == true { break }
            playback = nil
            request = Request(item: item, start: start, due: .now + .seconds(delay))
        case .setNext(let item):
            next = item
            playback?.next = item
        case .pause: isPaused = true
        case .resume:
            isPaused = false
            lastFlowing = .now
            reported?.isFlowing = false
        case .stop:
            listFetch?.cancel()
            request = nil
            playback = nil
            window = nil
        case .setLevels(let levels):
            context.levels = levels
            playback?.set(levels)
        }
        if playback?.isPaused != isPaused { playback?.isPaused = isPaused }
    }

    func step() {
        guard let item = playback?.status.item ?? request?.item else { return }
        do {
            if let request, request.due <= .now { try begin(request) }
            guard let playback else { return }
            let outcome = try playback.step()
            let status = playback.status
            reportChanges(to: status)
            if let outcome { return conclude(status, outcome) }
            if status.isFlowing || isPaused { lastFlowing = .now }
            if lastFlowing + Self.bufferingLimit < .now {
                throw Failure(.timeout, "The server sends too slowly for it to be played.")
            }
        } catch {
            request = nil
            playback = nil
            report(PlayerEvent(item.ticket, .failed(Failure(error))))
        }
    }

    private func begin(_ request: Request) throws {
        self.request = nil
        lastFlowing = .now
        let item = request.item
        if let refusal = MediaAccess.refusal(of: item.url, namedBy: item.namedBy) { throw refusal }
        if item.expectsPicture, context.showsPictures {
            let window = try window ?? PictureWindow(isFullScreen: context.options.isFullScreen)
            self.window = window
            playback = try PicturePlayback(
                item, from: request.start, paused: isPaused, window: window, context: context)
        } else {
            playback = AudioPlayback(item, from: request.start, paused: isPaused, context: context)
        }
        playback?.next = next
    }

    private func reportChanges(to status: PlaybackStatus) {
        var before = exchange(&reported, with: status)
        func tell(_ news: PlayerEvent.News) { report(PlayerEvent(status.item.ticket, news)) }
        if let earlier = before, earlier.item != status.item {
            tell(.followed)
            before = nil
        }
        if let details = status.details, details != before?.details { tell(.details(details)) }
        if let title = status.streamTitle, title != before?.streamTitle { tell(.streamTitle(title)) }
        if status.position != before?.position { tell(.position(status.position)) }
        guard status.isFlowing != before?.isFlowing else { return }
        tell(status.isFlowing ? .playing : .buffering)
        if status.isFlowing, playback is AudioPlayback { window = nil }
    }

    private func conclude(_ status: PlaybackStatus, _ outcome: PlaybackOutcome) {
        var item = status.item
        playback = nil
        reported = nil
        let lacksDisplay = item.expectsPicture && !context.showsPictures
        switch outcome {
        case .ended: report(PlayerEvent(item.ticket, .ended))
        case .failed(let failure) where failure.kind == .unsupported && lacksDisplay:
            report(PlayerEvent(item.ticket, .failed(Failure(.unsupported, "This machine has no display."))))
        case .failed(let failure): report(PlayerEvent(item.ticket, .failed(failure)))
        case .dismissed: report(PlayerEvent(item.ticket, .dismissed))
        case .isText: fetchText(of: item)
        case .hasPicture:
            item.expectsPicture = true
            request = Request(item: item, start: status.position, due: .now)
            context.wake()
        }
    }

    /// The decoder gave up after the first lines, so the whole is fetched anew.
    private func fetchText(of item: PlayerItem) {
        listFetch = Task { [report] in
            do {
                var call = try MediaAccess.call(to: item.url, namedBy: item.namedBy)
                call.sizeLimit = Limits.attachmentBytes
                let reply = try await call.send()
                report(PlayerEvent(item.ticket, .text(reply.isSuccess ? reply.body : [], url: reply.url)))
            } catch {
                report(PlayerEvent(item.ticket, .failed(Failure(error))))
            }
        }
    }
}
