import CScreen
import Dispatch
import HearthBase
import MediaModel
import Synchronization

/// Plays a shared screen's sound with next to no buffer, since the picture that it belongs to has none.
///
/// `LiveSpeaker` makes the other choice: it buffers as much as it takes never to break.
package final class SoundOutput: Sendable {
    /// The server's share of the delay.
    private static let bufferMilliseconds: Int32 = 30
    /// Packets beyond these are dropped, so that a burst never leaves the sound running late.
    private static let mostWaiting = 2

    private let waiting = Mutex<[[UInt8]]>([])
    private let arrival = DispatchSemaphore(value: 0)
    private let isCancelled = Atomic(false)

    package init() {}

    package func play(_ sound: LiveSound) {
        waiting.withLock { $0 = ($0 + [sound.opus]).suffix(Self.mostWaiting) }
        arrival.signal()
    }

    /// Plays until cancelled. With no sound server the packets are dropped.
    package func run() async {
        startThread(named: "speaker") { self.playPackets() }
        await untilCancelled()
        isCancelled.store(true, ordering: .relaxed)
        arrival.signal()
    }

    private func playPackets() {
        var decoder: OpusDecoder
        do {
            decoder = try OpusDecoder()
        } catch {
            return Log.note("The screen is shown without sound. \(Failure(error))")
        }
        var pulse: OpaquePointer?
        var nextAttempt = ContinuousClock.now
        defer { pulse.map(hc_pulse_free) }
        while !isCancelled.load(ordering: .relaxed) {
            arrival.wait()
            guard let packet = waiting.withLock({ $0.isEmpty ? nil : $0.removeFirst() }) else { continue }
            if pulse == nil, nextAttempt <= .now {
                pulse = hc_pulse_new(false, Self.bufferMilliseconds)
                nextAttempt = .now + .seconds(5)
            }
            let samples = decoder.decode(packet)
            if let open = pulse, !hc_pulse_write(open, samples, samples.count) { pulse.take().map(hc_pulse_free) }
        }
    }
}
