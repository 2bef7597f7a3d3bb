import HearthBase

/// Splits MPEG-TS (ISO/IEC 13818-1) at the key frames of its first stream.
struct TransportSplitter: Splitter {
    private static let packetSize = 188
    private static let servicePID = 0x11
    /// The clock has 33 bits, and so starts again after 26.5 hours.
    private static let clockPeriod = Double(1 << 33) / 90_000

    let initialization: [UInt8]? = nil
    private let tablePIDs: [Int]
    private let leadPID: Int
    private var rest: [UInt8] = []
    private var tables: [Int: [UInt8]] = [:]
    private var latest: Double

    /// - Parameters:
    ///   - near: About what the stream's clock shows at its start.
    ///   - packetIDs: Those of the program's table and of the first stream. The usual ones are ffmpeg's.
    init(near: Double, packetIDs: (program: Int, video: Int) = (0x1000, 0x100)) {
        latest = near
        tablePIDs = [0, packetIDs.program]
        leadPID = packetIDs.video
    }

    mutating func split(_ bytes: [UInt8]) -> [StreamPiece] {
        let all = rest + bytes
        let end = all.count / Self.packetSize * Self.packetSize
        rest = Array(all[end...])
        var pieces: [StreamPiece] = []
        var runStart = 0
        func flush(upTo offset: Int) {
            if offset > runStart { pieces.append(.bytes(Array(all[runStart..<offset]))) }
            runStart = offset
        }
        for offset in stride(from: 0, to: end, by: Self.packetSize) {
            let startsPayload = all[offset + 1] & 0x40 != 0
            guard startsPayload else { continue }
            let pid = Int(all[offset + 1] & 0x1F) << 8 | Int(all[offset + 2])
            let packet = Array(all[offset..<offset + Self.packetSize])
            if pid == leadPID, let time = Self.keyframeTime(in: packet) {
                flush(upTo: offset)
                latest = time + ((latest - time) / Self.clockPeriod).rounded() * Self.clockPeriod
                pieces.append(.entry(latest))
            } else if pid == Self.servicePID || tablePIDs.contains(pid) {
                flush(upTo: offset)
                runStart += Self.packetSize
                tables[pid] = packet
            }
        }
        flush(upTo: end)
        return pieces
    }

    /// The tables stand once in each segment, and are counted by its number.
    func preamble(ofSegment number: Int) -> [UInt8] {
        tablePIDs.compactMap { tables[$0] }.flatMap { table in
            var packet = table
            packet[3] = packet[3] & 0xF0 | UInt8(number & 0x0F)
            return packet
        }
    }

    /// The presentation time, if the packet is marked as a point of random access.
    private static func keyframeTime(in packet: [UInt8]) -> Double? {
        let hasAdaptation = packet[3] & 0x20 != 0 && packet[4] > 0
        guard hasAdaptation, packet[5] & 0x40 != 0 else { return nil }
        let header = packet.dropFirst(5 + Int(packet[4]))
        guard let top = header.number(at: 9, size: 1), let middle = header.number(at: 10, size: 2),
            let bottom = header.number(at: 12, size: 2)
        else { return nil }
        return Double((top >> 1 & 7) << 30 | (middle >> 1) << 15 | bottom >> 1) / 90_000
    }
}
