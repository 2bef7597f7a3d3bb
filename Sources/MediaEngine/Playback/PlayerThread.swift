import Dispatch
import HearthBase
import Synchronization

/// What a player's thread does. Any of its calls may enter a C library and never come back.
protocol PlayerWork: AnyObject {
    /// Whether `step` has work that no wake-up will announce.
    var needsTicks: Bool { get }
    func perform(_ command: PlayerCommand)
    func step()
}

/// One thread that plays. It sleeps while nothing does, and can be given up when it is stuck.
final class PlayerThread: Sendable {
    typealias Report = @Sendable (PlayerEvent) -> Void
    typealias Setup = @Sendable (_ wake: @escaping Wake, _ report: @escaping Report) -> any PlayerWork

    private struct State {
        /// Nil once it is to end.
        var inbox: ArraySlice<PlayerCommand>? = []
        /// The call that it is in, and the command that this carries out.
        var call: (since: SuspendingClock.Instant, command: PlayerCommand?)?
    }

    private static let tick = DispatchTimeInterval.milliseconds(100)

    let finished = Promise<Void>()
    private let state = Mutex(State())
    private let alarm = DispatchSemaphore(value: 0)
    private let isRinging = Atomic(false)

    /// - Parameter prepare: Runs before each load, with no deadline: reading GStreamer's registry may take long.
    init(setup: @escaping Setup, prepare: @escaping @Sendable () -> Void, report: @escaping Report) {
        LibraryThreads.start(in: "GStreamer") { [self] in
            let isWanted: @Sendable () -> Bool = { [weak self] in self?.state.withLock { $0.inbox != nil } == true }
            serve(setup({ [weak self] in self?.ring() }, { if isWanted() { report($0) } }), prepare: prepare)
            finished.succeed(())
        }
    }

    /// How long it has been in one call.
    var callTime: Duration { state.withLock { $0.call?.since.duration(to: .now) } ?? .zero }

    func send(_ command: PlayerCommand) {
        state.withLock { $0.inbox?.append(command) }
        ring()
    }

    /// Has it end as soon as it can. Returns the command that it is in the middle of, and those that it has not begun.
    @discardableResult
    func end() -> (unfinished: PlayerCommand?, waiting: [PlayerCommand]) {
        defer { ring() }
        return state.withLock { ($0.call?.command, Array($0.inbox.take() ?? [])) }
    }

    private func ring() { if !isRinging.exchange(true, ordering: .sequentiallyConsistent) { alarm.signal() } }

    private func serve(_ work: any PlayerWork, prepare: () -> Void) {
        while let inbox = state.withLock({ $0.inbox }) {
            if case .load = inbox.first { prepare() }
            let command = state.withLock { state in
                let command = inbox.isEmpty ? nil : state.inbox?.popFirst()
                state.call = (.now, command)
                return command
            }
            if let command { work.perform(command) } else { work.step() }
            state.withLock { $0.call = nil }
            if command == nil, alarm.wait(timeout: work.needsTicks ? .now() + Self.tick : .distantFuture) == .success {
                isRinging.store(false, ordering: .sequentiallyConsistent)
            }
        }
    }
}
