import HearthBase

/// When each packet of a run arrived, from which a sender tells what its link carries. It is the feedback of
/// draft-holmer-rmcat-transport-wide-cc-extensions-01, which every browser speaks.
struct ArrivalReport: Equatable {
    static let tick = Duration.microseconds(250)
    static let mostPackets = 400
    /// The reference time counts in this many ticks.
    private static let coarseTick = 256

    private enum Status: UInt16 { case lost, shortDelta, longDelta, unused }

    let firstSequence: UInt16
    /// In ticks of the receiver's clock, and nil for a packet that has not come.
    let arrivals: [Int?]
    /// Counts the reports.
    let serial: UInt8

    var bytes: [UInt8] {
        let reference = (arrivals.lazy.compactMap(\.self).first ?? 0) / Self.coarseTick
        var time = reference * Self.coarseTick
        var deltas: [UInt8] = []
        let statuses = arrivals.map { arrival -> Status in
            guard let arrival else { return .lost }
            let delta = Int16(clamping: arrival - time)
            time += Int(delta)
            if let short = UInt8(exactly: delta) {
                deltas.append(short)
                return .shortDelta
            }
            deltas.append(bigEndian: UInt16(bitPattern: delta))
            return .longDelta
        }
        var bytes: [UInt8] = []
        bytes.append(bigEndian: firstSequence)
        bytes.append(bigEndian: UInt16(clamping: arrivals.count))
        bytes.append(bigEndian: UInt32(truncatingIfNeeded: reference) << 8 | UInt32(serial))
        // Each chunk is a vector of seven statuses.
        for start in stride(from: 0, to: statuses.count, by: 7) {
            let vector = statuses[start...].prefix(7).enumerated().map { $1.rawValue << (12 - 2 * $0) }
            bytes.append(bigEndian: vector.reduce(UInt16(0xC000), |))
        }
        return bytes + deltas
    }
}

extension ArrivalReport {
    /// Of a longer run, it reads the first `mostPackets`.
    init(parsing bytes: ArraySlice<UInt8>) throws(ByteReader.Truncated) {
        var reader = ByteReader(bytes)
        let firstSequence: UInt16 = try reader.read()
        let count = Int(try reader.read(UInt16.self))
        let clock: UInt32 = try reader.read()
        var statuses: [Status] = []
        while statuses.count < count { statuses += Self.statuses(inChunk: try reader.read()) }
        var time = Int(clock >> 8) * Self.coarseTick
        var arrivals: [Int?] = []
        for status in statuses.prefix(min(count, Self.mostPackets)) {
            switch status {
            case .shortDelta: time += Int(try reader.read(UInt8.self))
            case .longDelta: time += Int(try reader.read(Int16.self))
            case .lost, .unused: break
            }
            arrivals.append(status == .shortDelta || status == .longDelta ? time : nil)
        }
        self.init(firstSequence: firstSequence, arrivals: arrivals, serial: UInt8(truncatingIfNeeded: clock))
    }

    private static func statuses(inChunk chunk: UInt16) -> [Status] {
        func status(_ bits: UInt16) -> Status { Status(rawValue: bits) ?? .unused }
        switch chunk >> 14 {
        case 2: return (0..<14).map { status(chunk >> (13 - $0) & 1) }
        case 3: return (0..<7).map { status(chunk >> (12 - 2 * $0) & 3) }
        default: return Array(repeating: status(chunk >> 13 & 3), count: Int(chunk & 0x1FFF))
        }
    }
}
