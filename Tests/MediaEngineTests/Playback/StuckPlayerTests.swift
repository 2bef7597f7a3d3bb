import Dispatch
import HearthBase
import Testing

@testable import MediaEngine

@Suite struct StuckPlayerTests {
    /// Plays nothing. It hangs on an item called "hangs", and on whatever ends one called "clings".
    private final class Work: PlayerWork {
        let needsTicks = false
        private let gate: DispatchSemaphore
        private let report: PlayerThread.Report
        private var item: PlayerItem?
        private var gain = 1.0

        init(gate: DispatchSemaphore, report: @escaping PlayerThread.Report) {
            self.gate = gate
            self.report = report
        }

        func perform(_ command: PlayerCommand) {
            if case .setLevels(let levels) = command { gain = levels.gain }
            guard case .load(let next, _, _, _) = command else { return }
            if exchange(&item, with: next)?.url == "clings" { gate.wait() }
            report(PlayerEvent(next.ticket, .position(gain)))
        }

        func step() { if item?.url == "hangs" { gate.wait() } }
    }

    @Test(arguments: ["hangs", "clings"]) func theNextTrackPlaysOnANewThreadAtTheSameVolume(first: String) async {
        let gate = DispatchSemaphore(value: 0)
        defer { gate.signal() }
        let player = GStreamerPlayer(patience: .milliseconds(300)) { Work(gate: gate, report: $1) }
        var events = player.events.makeAsyncIterator()
        player.send(.setLevels(SoundLevels(gain: 0.5)))
        player.send(.load(PlayerItem(ticket: 1, url: first)))
        #expect(await events.next() == PlayerEvent(1, .position(0.5)))
        if first == "hangs" {
            let stuck = Failure(.timeout, "GStreamer hung on it, so the player was started again.")
            #expect(await events.next() == PlayerEvent(1, .failed(stuck)))
        }
        player.send(.load(PlayerItem(ticket: 2, url: "plays")))
        #expect(await events.next() == PlayerEvent(2, .position(0.5)))
        await player.shutDown()
    }
}
