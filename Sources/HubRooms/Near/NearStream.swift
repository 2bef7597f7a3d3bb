import HearthBase
import HubCore
import MediaEngine
import MediaModel
import SoundEngine
import Synchronization

/// A group's sound as an endless stream for one player that fetches.
///
/// It is silence until it is known when the player plays each part of it. From then on each part holds what the other
/// rooms play at that moment.
final class NearStream: Sendable {
    private struct Reader {
        let opened: Microseconds
        var sound = PacedSound()
    }

    private struct State {
        var readers: [ObjectIdentifier: Reader] = [:]
        /// When the stream's beginning is heard.
        var origin: Microseconds?
    }

    /// The player gets this much at once and is then kept this far ahead, so that a late piece makes no gap.
    private static let headStart = Microseconds(milliseconds: 400)
    private static let pieceFrames = SoundFormat.live.rate / 25
    /// For the piece being written, and for an encoder's delay.
    private static let margin = Microseconds(milliseconds: 100)

    private let clock: any SoundClock
    private let state = Mutex(State())

    init(clock: any SoundClock) { self.clock = clock }

    /// When the newest of its readers came. Nil while nobody reads.
    var opened: Microseconds? { state.withLock { $0.readers.values.map(\.opened).max() } }

    /// Says when the stream's beginning is heard, and returns how the group must then send its sound.
    func align(to origin: Microseconds) -> OutputTerms {
        state.withLock { $0.origin = origin }
        let latency = max(0, origin - (opened ?? origin)) + Self.headStart + Self.margin
        return OutputTerms(format: .live, leadTime: latency, latency: latency)
    }

    func take(_ event: StreamEvent) {
        state.withLock { state in
            for reader in state.readers.keys {
                switch event {
                case .sound(let packets): for packet in packets { state.readers[reader]?.sound.append(packet) }
                case .clear, .end: state.readers[reader]?.sound = PacedSound()
                case .start: break
                }
            }
        }
    }

    @Sendable func feed(_ writer: SoundWriter) async throws {
        let key = ObjectIdentifier(writer)
        let opened = clock.now
        state.withLock { $0.readers[key] = Reader(opened: opened) }
        defer { state.withLock { $0.readers[key] = nil } }
        while true {
            let place = Microseconds(seconds: (writer.written + writer.delay).inSeconds)
            let levels = state.withLock { state in
                state.origin.flatMap { state.readers[key]?.sound.read(Self.pieceFrames, heardAt: $0 + place) }
            }
            writer.write(levels ?? [Int16](repeating: 0, count: 2 * Self.pieceFrames))
            try await clock.sleep(until: opened + Microseconds(seconds: writer.written.inSeconds) - Self.headStart)
        }
    }
}
