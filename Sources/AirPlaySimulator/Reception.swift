import HearthBase
import MediaModel

/// The packets that a simulated speaker has been sent since its last flush.
struct Reception {
    private static let rate = 44_100
    private static let frames = 352
    private static let soundBytes = 12 + 1412
    /// Two seconds and a little.
    private static let bufferedPackets = 300

    /// Sequence numbers here go on counting where those on the wire wrap round.
    private let first: Int
    private var expected: Int
    private var packets: [Int: (frame: UInt32, bytes: [UInt8])] = [:]
    private var anchor: (frame: UInt32, heardAt: Microseconds)?

    init(from sequence: UInt16) {
        first = Int(sequence)
        expected = first
    }

    var isFlowing: Bool { !packets.isEmpty && anchor != nil }

    func frame(at time: Microseconds) -> UInt32? {
        anchor.map {
            $0.frame &+ UInt32(truncatingIfNeeded: Int(clamping: (time - $0.heardAt).asSeconds * Double(Self.rate)))
        }
    }

    /// That of the left channel.
    func sample(at time: Microseconds) -> Int16? {
        guard let wanted = frame(at: time),
            let packet = packets.values.first(where: { wanted &- $0.frame < Self.frames })
        else { return nil }
        // It begins at the last bit of a byte.
        let bits = packet.bytes.number(at: 14 + 4 * Int(wanted &- packet.frame), size: 3) ?? 0
        return Int16(truncatingIfNeeded: bits >> 1)
    }

    /// Returns the packets that this one shows to be lost.
    mutating func take(_ datagram: [UInt8]) throws -> Range<Int>? {
        var reader = ByteReader(datagram)
        try reader.skip(1)
        switch try reader.read(UInt8.self) & 0x7F {
        case 0x54:
            try reader.skip(2)
            let (heardNow, ntp): (UInt32, UInt64) = (try reader.read(), try reader.read())
            let seconds = Double(Int(ntp >> 32) - 2_208_988_800) + Double(ntp & 0xFFFF_FFFF) / 0x1p32
            anchor = (heardNow &- 11_025, Microseconds(seconds: seconds))
            return nil
        case 0x56: return try take(Array(datagram.dropFirst(4)))
        case 0x60:
            guard datagram.count == Self.soundBytes, datagram[12...].starts(with: [0x20, 0]) else {
                throw Failure(.refused, "A packet is not one stored frame of ALAC.")
            }
            let step = Int16(bitPattern: try reader.read(UInt16.self) &- UInt16(truncatingIfNeeded: expected))
            return keep(datagram, as: expected + Int(step), frame: try reader.read())
        default: throw Failure(.refused, "A packet is of no known kind.")
        }
    }

    private mutating func keep(_ bytes: [UInt8], as sequence: Int, frame: UInt32) -> Range<Int>? {
        // It was on its way when the flush came.
        guard sequence >= first else { return nil }
        packets[sequence] = (frame, bytes)
        guard sequence >= expected else { return nil }
        let missed = max(expected, sequence - Self.bufferedPackets)..<sequence
        expected = sequence + 1
        if packets.count > 2 * Self.bufferedPackets {
            packets = packets.filter { $0.key >= expected - Self.bufferedPackets }
        }
        return missed.isEmpty ? nil : missed
    }
}
