import HearthBase

/// An RTP packet (RFC 3550).
struct MediaPacket: Equatable {
    var payloadType: UInt8
    var sequence: UInt16
    var timestamp: UInt32
    var source: UInt32
    /// For video, the last packet of a frame.
    var marker = false
    /// Whole 32-bit words of one-byte header extensions (RFC 8285). They are written but not read.
    var extensions: [UInt8] = []
    var payload: ArraySlice<UInt8>

    var bytes: [UInt8] {
        var bytes: [UInt8] = []
        bytes.reserveCapacity(16 + extensions.count + payload.count + SecureChannel.room)
        bytes.append(extensions.isEmpty ? 0x80 : 0x90)
        bytes.append(payloadType | (marker ? 0x80 : 0))
        bytes.append(bigEndian: sequence)
        bytes.append(bigEndian: timestamp)
        bytes.append(bigEndian: source)
        if !extensions.isEmpty {
            bytes.append(bigEndian: 0xBEDE_0000 | UInt32(extensions.count / 4))
            bytes += extensions
        }
        bytes += payload
        return bytes
    }

    static func parse(_ bytes: [UInt8]) throws(ByteReader.Truncated) -> MediaPacket {
        var reader = ByteReader(bytes)
        let flags: UInt8 = try reader.read()
        let type: UInt8 = try reader.read()
        var packet = MediaPacket(
            payloadType: type & 0x7F, sequence: try reader.read(), timestamp: try reader.read(),
            source: try reader.read(), marker: type & 0x80 != 0, payload: [])
        try reader.skip(4 * Int(flags & 0x0F))
        if flags & 0x10 != 0 { try reader.skip(4 * Int(try reader.read(UInt32.self) & 0xFFFF)) }
        packet.payload = reader.rest.dropLast(flags & 0x20 != 0 ? Int(bytes.last ?? 0) : 0)
        return packet
    }

    /// The extension that tells a browser how long it may hold a picture back.
    static func playoutDelay(id: UInt8, milliseconds: ClosedRange<UInt32>) -> [UInt8] {
        var word: [UInt8] = []
        word.append(
            bigEndian: UInt32(id) << 28 | 2 << 24 | (milliseconds.lowerBound / 10) << 12 | milliseconds.upperBound / 10)
        return word
    }
}

extension UInt16 {
    /// How far this sequence number lies after `other`, allowing for wrap-around.
    func steps(after other: UInt16) -> Int { Int(Int16(truncatingIfNeeded: self &- other)) }
}
