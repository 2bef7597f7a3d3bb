import HearthBase

/// The RTCP packets in use (RFC 3550, 3611, 4585 and 5104). `source` names the stream that each is about.
enum ControlPacket: Equatable {
    /// Ties a stream's timestamps to a clock that all of the sender's streams share, for lip sync.
    case senderReport(source: UInt32, clock: UInt64, timestamp: UInt32, packets: UInt32, bytes: UInt32)
    /// `lost` counts, from the start, the packets up to the highest that have never arrived.
    case receiverReport(source: UInt32, highestSequence: UInt16, lost: Int)
    case missing(source: UInt32, sequences: [UInt16])
    case keyframeRequest(source: UInt32)
    /// A receiver's clock. Echoing it tells the receiver the round trip, so that it asks again sooner for a loss.
    case receiverClock(reporter: UInt32, clock: UInt32)
    case receiverClockEcho(reporter: UInt32, clock: UInt32)

    /// One compound packet from `sender`.
    static func bytes(of packets: [ControlPacket], from sender: UInt32) -> [UInt8] {
        var bytes: [UInt8] = []
        for packet in packets {
            let (count, type, words) = packet.layout(sender: sender)
            bytes += [0x80 | count, type]
            bytes.append(bigEndian: UInt16(clamping: words.count))
            for word in words { bytes.append(bigEndian: word) }
        }
        return bytes
    }

    private func layout(sender: UInt32) -> (count: UInt8, type: UInt8, words: [UInt32]) {
        switch self {
        case .senderReport(let source, let clock, let timestamp, let packets, let bytes):
            (0, 200, [source, UInt32(clock >> 32), UInt32(truncatingIfNeeded: clock), timestamp, packets, bytes])
        case .receiverReport(let source, let highest, let lost):
            (1, 201, [sender, source, UInt32(truncatingIfNeeded: lost) & 0xFF_FFFF, UInt32(highest), 0, 0, 0])
        case .missing(let source, let sequences): (1, 205, [sender, source] + Self.pack(sequences))
        case .keyframeRequest(let source): (1, 206, [sender, source])
        case .receiverClock(let reporter, let clock): (0, 207, [reporter, 0x0400_0002, clock >> 16, clock << 16])
        case .receiverClockEcho(let reporter, let clock): (0, 207, [sender, 0x0500_0003, reporter, clock, 0])
        }
    }

    /// Each word holds one sequence number, and a bit for each of the 16 after it.
    private static func pack(_ sequences: [UInt16]) -> [UInt32] {
        var words: [UInt32] = []
        for sequence in sequences {
            if let last = words.last, case let step = sequence.steps(after: UInt16(last >> 16)), (1...16).contains(step)
            {
                words[words.count - 1] |= 1 << (step - 1)
            } else {
                words.append(UInt32(sequence) << 16)
            }
        }
        return words
    }

    private static func unpack(_ word: UInt32) -> [UInt16] {
        let first: UInt16 = UInt16(word >> 16)
        let bits: UInt32 = word << 1 | 1
        return (UInt16(0)...16).filter { step in bits >> UInt32(step) & 1 == 1 }.map { first &+ $0 }
    }

    /// The known parts of a compound packet.
    static func parse(_ bytes: [UInt8]) -> [ControlPacket] {
        var reader = ByteReader(bytes)
        var packets = [ControlPacket]()
        // Reading fails only at the end of the bytes. A part that is cut short is dropped.
        while let header: UInt32 = try? reader.read(), let body = try? reader.bytes(4 * (header & 0xFFFF)) {
            var fields = ByteReader(body)
            var words = [UInt32]()
            while let word: UInt32 = try? fields.read() { words.append(word) }  // To the end of the part.
            packets += parse(count: Int(header >> 24 & 0x1F), type: header >> 16 & 0xFF, words: words)
        }
        return packets
    }

    private static func parse(count: Int, type: UInt32, words: [UInt32]) -> [ControlPacket] {
        func reports(from start: Int) -> [ControlPacket] {
            stride(from: start, through: words.count - 6, by: 6).prefix(count).map {
                .receiverReport(
                    source: words[$0], highestSequence: UInt16(truncatingIfNeeded: words[$0 + 2]),
                    lost: Int(Int32(bitPattern: words[$0 + 1] << 8) >> 8))
            }
        }
        switch (type, count, words.count) {
        case (200, _, 6...):
            let clock = UInt64(words[1]) << 32 | UInt64(words[2])
            return [
                .senderReport(source: words[0], clock: clock, timestamp: words[3], packets: words[4], bytes: words[5])
            ]
                + reports(from: 6)
        case (201, _, _): return reports(from: 1)
        case (205, 1, 2...):
            return [.missing(source: words[1], sequences: words.dropFirst(2).flatMap(unpack))]
        case (206, 1, 2...): return [.keyframeRequest(source: words[1])]
        case (206, 4, 3...): return [.keyframeRequest(source: words[2])]
        case (207, _, 4...) where words[1] >> 24 == 4:
            return [.receiverClock(reporter: words[0], clock: words[2] << 16 | words[3] >> 16)]
        case (207, _, 5...) where words[1] >> 24 == 5: return [.receiverClockEcho(reporter: words[2], clock: words[3])]
        default: return []
        }
    }
}
