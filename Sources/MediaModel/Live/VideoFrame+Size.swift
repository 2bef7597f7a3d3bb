import HearthBase

extension VideoFrame {
    /// The size in pixels that a keyframe states. Nil for any other frame.
    package var size: (width: Int, height: Int)? {
        switch codec {
        case .h264:
            // Parameters that are cut short tell no size.
            return units(ofType: UnitType.sequenceParameters).first.flatMap { try? Self.size(inParameters: $0) }
        case .vp8:
            // RFC 6386, section 9.1.
            guard isKeyframe, let header = units.first, header.count >= 10 else { return nil }
            return (Int(header[7] & 0x3F) << 8 | Int(header[6]), Int(header[9] & 0x3F) << 8 | Int(header[8]))
        }
    }

    /// Reads a sequence parameter set of 4:2:0 video (ITU-T H.264, section 7.3.2.1.1).
    private static func size(inParameters unit: [UInt8]) throws(ByteReader.Truncated) -> (width: Int, height: Int)? {
        var reader = GolombReader(unit.dropFirst().prefix(1_024))
        let profile = try reader.bits(8)
        _ = try reader.bits(16)
        try reader.skipNumbers(1)
        let hasHighProfileFields = ![66, 77, 88].contains(profile)
        if hasHighProfileFields {
            guard try reader.number() == 1 else { return nil }
            try reader.skipNumbers(2)
            _ = try reader.bits(1)
            if try reader.bits(1) == 1 { try reader.skipScalingLists() }
        }
        try reader.skipNumbers(1)
        switch try reader.number() {
        case 0: try reader.skipNumbers(1)
        case 1:
            _ = try reader.bits(1)
            try reader.skipNumbers(2)
            try reader.skipNumbers(try reader.number())
        default: break
        }
        try reader.skipNumbers(1)
        _ = try reader.bits(1)
        let columns = try reader.number() + 1
        let rows = try reader.number() + 1
        let fields = try reader.bits(1) == 1 ? 1 : 2
        _ = try reader.bits(fields)
        var crop = (across: 0, down: 0)
        if try reader.bits(1) == 1 {
            crop = (try reader.number() + reader.number(), try reader.number() + reader.number())
        }
        let size = (width: columns * 16 - crop.across * 2, height: (rows * 16 - crop.down * 2) * fields)
        return (1...16_384).contains(size.width) && (1...16_384).contains(size.height) ? size : nil
    }
}

/// Reads the bits and Exp-Golomb numbers of a NAL unit.
private struct GolombReader {
    private var bytes: [UInt8] = []
    private var position = 0

    init(_ escaped: ArraySlice<UInt8>) {
        var zeros = 0
        for byte in escaped {
            let isEscape = zeros >= 2 && byte == 3
            zeros = byte == 0 ? zeros + 1 : 0
            if !isEscape { bytes.append(byte) }
        }
    }

    mutating func bits(_ count: Int) throws(ByteReader.Truncated) -> Int {
        guard count <= 32, position + count <= bytes.count * 8 else { throw ByteReader.Truncated() }
        defer { position += count }
        return (position..<position + count).reduce(0) { $0 << 1 | Int(bytes[$1 / 8] >> (7 - $1 % 8) & 1) }
    }

    mutating func number() throws(ByteReader.Truncated) -> Int {
        var zeros = 0
        while try bits(1) == 0 { zeros += 1 }
        let rest = try bits(zeros)
        return 1 << zeros - 1 + rest
    }

    mutating func skipNumbers(_ count: Int) throws(ByteReader.Truncated) {
        for _ in 0..<count { _ = try number() }
    }

    mutating func skipScalingLists() throws(ByteReader.Truncated) {
        for list in 0..<8 {
            guard try bits(1) == 1 else { continue }
            var scale = 8
            for _ in 0..<(list < 6 ? 16 : 64) where scale != 0 {
                let code = try number()
                scale = (scale + (code % 2 == 1 ? (code + 1) / 2 : -code / 2)) & 0xFF
            }
        }
    }
}
