import HearthBase

/// The RTCP packets in use (RFC 3550, 3611, 4585 and 5104). `source` names the stream that each is about.
enum ControlPacket: Equatable {
    /// What ties the streams of one side together.
    static let canonicalName = "hearthcast"

    /// Ties a stream's timestamps to a clock that all of the sender's streams share, for lip sync.
    case senderReport(source: UInt32, clock: UInt64, timestamp: UInt32, packets: UInt32, bytes: UInt32)
    case receiverReports([ReceptionReport])
    /// The sender's `canonicalName`. It is written but not read, as are `goodbye` and `rateLimit`.
    case name
    case goodbye
    /// The most bits a second that the receiver wants (REMB).
    case rateLimit(source: UInt32, bitsPerSecond: Int)
    case arrivals(source: UInt32, ArrivalReport)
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
        case .receiverReports(let reports): (UInt8(clamping: reports.count), 201, [sender] + reports.flatMap(\.words))
        case .name:
            (
                1, 202,
                [sender] + Self.words(of: [1, UInt8(Self.canonicalName.utf8.count)] + Self.canonicalName.utf8 + [0])
            )
        case .goodbye: (1, 203, [sender])
        case .rateLimit(let source, let rate):
            (15, 206, [sender, 0, 0x5245_4D42, 1 << 24 | Self.pack(rate: rate), source])
        case .arrivals(let source, let report): (15, 205, [sender, source] + Self.words(of: report.bytes))
        case .missing(let source, let sequences): (1, 205, [sender, source] + Self.pack(sequences))
        case .keyframeRequest(let source): (1, 206, [sender, source])
        case .receiverClock(let reporter, let clock): (0, 207, [reporter, 0x0400_0002, clock >> 16, clock << 16])
        case .receiverClockEcho(let reporter, let clock): (0, 207, [sender, 0x0500_0003, reporter, clock, 0])
        }
    }

    /// Fills the last word up with zeros.
    private static func words(of bytes: some Collection<UInt8>) -> [UInt32] {
        let whole = Array(bytes) + repeatElement(0, count: -bytes.count & 3)
        return stride(from: 0, to: whole.count, by: 4).map { UInt32(clamping: whole.number(at: $0, size: 4) ?? 0) }
    }

    /// An exponent of 6 bits and a mantissa of 18.
    private static func pack(rate: Int) -> UInt32 {
        let rate = UInt32(clamping: rate)
        let exponent = UInt32(max(0, 14 - rate.leadingZeroBitCount))
        return exponent << 18 | rate >> exponent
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
        while let header: UInt32 = try? reader.read(), header >> 30 == 2,
            let body = try? reader.bytes(4 * (header & 0xFFFF))
        {
            let isPadded = header >> 29 & 1 == 1
            let content = body.dropLast(isPadded ? Int(body.last ?? 0) : 0)
            packets += parse(count: Int(header >> 24 & 0x1F), type: header >> 16 & 0xFF, body: content)
        }
        return packets
    }

    private static func parse(count: Int, type: UInt32, body: ArraySlice<UInt8>) -> [ControlPacket] {
        let words = words(of: body)
        func reports(from start: Int) -> [ControlPacket] {
            let starts = stride(from: start, through: words.count - 6, by: 6).prefix(count)
            let reports = starts.map { ReceptionReport(words: Array(words[$0..<$0 + 6])) }
            return reports.isEmpty ? [] : [.receiverReports(reports)]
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
        case (205, 15, 4...):
            // One that is cut short is dropped.
            return (try? ArrivalReport(parsing: body.dropFirst(8))).map { [.arrivals(source: words[1], $0)] } ?? []
        case (206, 1, 2...): return [.keyframeRequest(source: words[1])]
        case (206, 4, 3...): return [.keyframeRequest(source: words[2])]
        case (207, _, 4...) where words[1] >> 24 == 4:
            return [.receiverClock(reporter: words[0], clock: words[2] << 16 | words[3] >> 16)]
        case (207, _, 5...) where words[1] >> 24 == 5: return [.receiverClockEcho(reporter: words[2], clock: words[3])]
        default: return []
        }
    }
}
