import Glibc
import HearthBase
import MediaModel
import Synchronization

/// Decodes a live stream's packets for a player that fetches.
///
/// A player that runs dry stops or buffers anew, so the stream keeps this machine's time, and is silent while the
/// source is.
package final class SoundStream: LiveSink {
    private let writer: SoundWriter
    private let playout: Mutex<Playout>
    private let start = ContinuousClock.now

    package init(_ writer: SoundWriter) throws {
        self.writer = writer
        playout = Mutex(try Playout())
        startThread(named: "sound-stream") { [weak self] in
            while let due = self?.writePacket() {
                let wait = due - .now
                if wait > .zero { usleep(UInt32(clamping: Int(clamping: wait.inSeconds * 1e6))) }
            }
        }
    }

    package func send(_ sound: LiveSound) { playout.withLock { $0.insert(sound.opus, number: sound.number) } }

    /// How far into the stream a packet that arrives now will be.
    package var liveEdge: Duration { start.duration(to: .now) + playout.withLock { $0.delay } }

    /// Returns when the next packet is due.
    private func writePacket() -> ContinuousClock.Instant {
        writer.write(playout.withLock { $0.next() }.map { Int16(clamping: Int(clamping: Double($0) * 32_768)) })
        return start + writer.written
    }
}
