import HearthBase
import MediaModel

/// Where a packet stands in a stream. Both numbers wrap round.
package struct StreamPlace: Equatable, Sendable {
    package let sequence: UInt16
    package let frame: UInt32

    package init(sequence: UInt16, frame: UInt32) {
        self.sequence = sequence
        self.frame = frame
    }

    package static var random: StreamPlace {
        StreamPlace(sequence: .random(in: 0 ... .max), frame: .random(in: 0 ... .max))
    }

    /// As `RTP-Info` gives it.
    var header: String { "seq=\(sequence);rtptime=\(frame)" }

    func advanced(byPackets count: Int) -> StreamPlace {
        StreamPlace(
            sequence: sequence &+ UInt16(truncatingIfNeeded: count),
            frame: frame &+ UInt32(truncatingIfNeeded: count * AirPlay.packetFrames))
    }
}

/// The datagrams that a sender makes.
enum SoundPackets {
    private static let version: UInt8 = 0x80
    private static let secondsFrom1900To1970: UInt64 = 2_208_988_800

    /// - Parameter pcm: One packet's frames, little-endian.
    static func sound(_ pcm: ArraySlice<UInt8>, at place: StreamPlace, streamID: UInt32, isFirst: Bool) -> [UInt8] {
        [version, isFirst ? 0xE0 : 0x60] + place.sequence.bigEndianBytes + place.frame.bigEndianBytes
            + streamID.bigEndianBytes + storedALAC(pcm)
    }

    /// Says that `frame` leaves at `time`, and so is heard a latency later.
    static func sync(frame: UInt32, leavingAt time: Microseconds, isFirst: Bool) -> [UInt8] {
        let heard = frame &- UInt32(AirPlay.latencyFrames - AirPlay.ownLatencyFrames)
        return [isFirst ? 0x90 : version, 0xD4, 0, 7] + heard.bigEndianBytes + ntp(time) + frame.bigEndianBytes
    }

    static func resent(_ packet: [UInt8]) -> [UInt8] { [version, 0xD6, 0, 1] + packet }

    static func timingReply(to asked: [UInt8], at time: Microseconds) -> [UInt8] {
        [version, 0xD3, 0, 7, 0, 0, 0, 0] + asked + ntp(time) + ntp(time)
    }

    /// Seconds, with 32 bits on each side of the point. Any steady clock will do.
    private static func ntp(_ time: Microseconds) -> [UInt8] {
        let (seconds, rest) = UInt64(clamping: time).quotientAndRemainder(dividingBy: 1_000_000)
        return ((seconds + secondsFrom1900To1970) << 32 | (rest << 32) / 1_000_000).bigEndianBytes
    }

    /// An ALAC frame that is not compressed: 23 bits of header, the samples in big-endian order, and 3 bits that end it.
    /// So each byte of a sample lies one bit to the left of a byte of the frame.
    private static func storedALAC(_ pcm: ArraySlice<UInt8>) -> [UInt8] {
        pcm.withUnsafeBufferPointer { samples in
            [UInt8](unsafeUninitializedCapacity: samples.count + 4) { frame, count in
                (frame[0], frame[1]) = (0x20, 0)
                var before: UInt8 = 1
                var index = 0
                while index < samples.count {
                    let byte = samples[index ^ 1]
                    frame[index + 2] = before &<< 1 | byte &>> 7
                    before = byte
                    index += 1
                }
                (frame[index + 2], frame[index + 3]) = (before &<< 1 | 1, 0xC0)
                count = index + 4
            }
        }
    }
}

/// What a receiver asks of its sender by UDP.
enum ReceiverQuestion: Equatable {
    /// It carries the receiver's own time, which the reply repeats.
    case time(asked: [UInt8])
    case lostPackets(first: UInt16, count: Int)

    init?(_ datagram: [UInt8]) {
        switch datagram.number(at: 1, size: 1).map({ $0 & 0x7F }) {
        case 0x52 where datagram.count >= 32:
            self = .time(asked: Array(datagram[24..<32]))
        case 0x55:
            guard let first = datagram.number(at: 4, size: 2), let count = datagram.number(at: 6, size: 2) else {
                return nil
            }
            self = .lostPackets(first: UInt16(first), count: count)
        default: return nil
        }
    }
}
