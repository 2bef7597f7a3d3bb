import Dispatch
import HearthBase
import MediaModel
import Synchronization

/// Plays on this machine's speakers and display.
///
/// Changing a pipeline's state can block, and sound must not wait for Swift's pool, so it has a thread of its own.
/// That thread sleeps while nothing plays, and GStreamer is not started until something does.
package final class GStreamerPlayer: PlaybackEngine {
    private static let tick = DispatchTimeInterval.milliseconds(100)

    package let events: AsyncStream<PlayerEvent>
    private let showsPictures = PictureWindow.isAvailable
    /// Nil once it is shutting down.
    private let inbox = Mutex<[PlayerCommand]?>([])
    private let alarm = Alarm()
    private let finished = Promise<Void>()

    /// A semaphore that counts no higher than one.
    private final class Alarm: Sendable {
        private let semaphore = DispatchSemaphore(value: 0)
        private let isRinging = Atomic(false)

        func ring() { if !isRinging.exchange(true, ordering: .sequentiallyConsistent) { semaphore.signal() } }

        func wait(until deadline: DispatchTime) {
            if semaphore.wait(timeout: deadline) == .success {
                isRinging.store(false, ordering: .sequentiallyConsistent)
            }
        }
    }

    package init(options: PlayerOptions) {
        let (events, continuation) = AsyncStream<PlayerEvent>.makeStream()
        self.events = events
        startThread(named: "player") { [self] in
            serve(options: options) { continuation.yield($0) }
            continuation.finish()
            finished.succeed(())
        }
    }

    package func send(_ command: PlayerCommand) {
        inbox.withLock { $0?.append(command) }
        alarm.ring()
    }

    package func mimeTypes() async -> [String] {
        // `offload` throws only what its work throws, and this work throws nothing.
        (try? await offload { [showsPictures] in InstalledElements.mimeTypes(withPictures: showsPictures) }) ?? []
    }

    /// Returns once the device has been released, even if the task was cancelled.
    package func shutDown() async {
        inbox.withLock { $0 = nil }
        alarm.ring()
        _ = await Task { [finished] in
            try await withDeadline(.seconds(2), waitingFor: "The player") { try await finished.value }
        }.result
    }

    private func serve(options: PlayerOptions, report: @escaping @Sendable (PlayerEvent) -> Void) {
        let context = PlaybackContext(options: options, showsPictures: showsPictures) { [alarm] in alarm.ring() }
        let loop = PlayerLoop(context: context, report: report)
        while let commands = inbox.withLock({ inbox in inbox == nil ? nil : exchange(&inbox, with: []) }) {
            for command in commands { loop.perform(command) }
            loop.step()
            alarm.wait(until: loop.needsTicks ? .now() + Self.tick : .distantFuture)
        }
    }
}
