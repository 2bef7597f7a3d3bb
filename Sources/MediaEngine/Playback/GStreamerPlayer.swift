import HearthBase
import MediaModel
import Synchronization

/// Plays on this machine's speakers and display.
///
/// Changing a pipeline's state can block, and sound must not wait for Swift's pool, so it has a thread of its own.
/// GStreamer is not started until something plays. A thread that stays in one call for too long is left there with its
/// pipelines: the track fails, and a new thread takes the next.
package final class GStreamerPlayer: PlaybackEngine {
    private struct State {
        /// Nil until the first command, and after shutting down.
        var thread: PlayerThread?
        var isShutDown = false
        var isWatched = false
        /// What a new thread must know.
        var levels = SoundLevels()
        /// Of the item that is loaded.
        var ticket: Int?
    }

    private static let stuck = Failure(.timeout, "GStreamer hung on it, so the player was started again.")

    package let events: AsyncStream<PlayerEvent>
    private let outbox: AsyncStream<PlayerEvent>.Continuation
    private let patience: Duration
    private let prepare: @Sendable () -> Void
    private let setup: PlayerThread.Setup
    private let state = Mutex(State())

    package convenience init(options: PlayerOptions) {
        self.init(patience: .seconds(10), prepare: WebSource.register) { wake, report in
            let context = PlaybackContext(options: options, showsPictures: PictureWindow.isAvailable, wake: wake)
            return PlayerLoop(context: context, report: report)
        }
    }

    init(patience: Duration, prepare: @escaping @Sendable () -> Void = {}, setup: @escaping PlayerThread.Setup) {
        (events, outbox) = AsyncStream<PlayerEvent>.makeStream()
        self.patience = patience
        self.prepare = prepare
        self.setup = setup
    }

    package func send(_ command: PlayerCommand) {
        state.withLock { state in
            guard !state.isShutDown else { return }
            switch command {
            case .load(let item, _, _, _): state.ticket = item.ticket
            case .stop: state.ticket = nil
            case .setLevels(let levels): state.levels = levels
            case .setNext, .pause, .resume: break
            }
            pass(command, &state)
            if !exchange(&state.isWatched, with: true) { watch() }
        }
    }

    package func mimeTypes() async -> [String] {
        await attempt("Listing the formats") {
            try await GStreamer.call {
                InstalledElements.mimeTypes(withPictures: PictureWindow.isAvailable)
            }
        } ?? []
    }

    /// Returns once the device has been released, even if the task was cancelled.
    package func shutDown() async {
        let thread = state.withLock { state in
            state.isShutDown = true
            return state.thread.take()
        }
        thread?.end()
        await despiteCancellation(within: .seconds(2)) { try await thread?.finished.value }
        outbox.finish()
    }

    private func pass(_ command: PlayerCommand, _ state: inout State) {
        if state.thread == nil {
            do { try LibraryThreads.checkRoom(for: "GStreamer") } catch {
                if case .load(let item, _, _, _) = command { outbox.yield(PlayerEvent(item.ticket, .failed(error))) }
                return
            }
            state.thread = PlayerThread(setup: setup, prepare: prepare) { [weak self] in self?.report($0) }
            state.thread?.send(.setLevels(state.levels))
        }
        state.thread?.send(command)
    }

    private func report(_ event: PlayerEvent) {
        if event.news == .followed { state.withLock { $0.ticket = $0.ticket.map { max($0, event.ticket) } } }
        outbox.yield(event)
    }

    /// Goes on for as long as something is loaded, or a call is under way.
    private func watch() {
        after(patience / 5) { [weak self] in
            guard let self else { return }
            state.withLock { state in
                if state.thread?.callTime ?? .zero >= patience { replaceThread(&state) }
                state.isWatched = state.thread.map { state.ticket != nil || $0.callTime > .zero } ?? false
                if state.isWatched { watch() }
            }
        }
    }

    private func replaceThread(_ state: inout State) {
        guard let (unfinished, waiting) = state.thread.take()?.end() else { return }
        Log.complain("A call into GStreamer has not returned, so the player is started again.")
        // A load that hangs is still ending the track before it, and its own has had no try yet.
        let commands = [unfinished].compactMap(\.self) + waiting
        if let load = commands.lastIndex(where: { if case .load = $0 { true } else { false } }) {
            for command in commands[load...] { pass(command, &state) }
        } else if let ticket = state.ticket {
            outbox.yield(PlayerEvent(ticket, .failed(Self.stuck)))
        }
    }
}
