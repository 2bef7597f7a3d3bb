import HearthBase

/// An RTP packet (RFC 3550).
struct MediaPacket: Equatable {
    var payloadType: UInt8
    var sequence: UInt16
    var timestamp: UInt32
    var source: UInt32
    /// For video, the last packet of a frame.
    var marker = false
    /// Whole 32-bit words of one-byte header extensions (RFC 8285).
    var extensions: [UInt8] = []
    /// How many bytes follow the payload.
    var padding: UInt8 = 0
    var payload: ArraySlice<UInt8>

    var bytes: [UInt8] {
        var bytes: [UInt8] = []
        bytes.reserveCapacity(16 + extensions.count + payload.count + Int(padding) + SecureChannel.room)
        bytes.append(0x80 | (padding > 0 ? 0x20 : 0) | (extensions.isEmpty ? 0 : 0x10))
        bytes.append(payloadType | (marker ? 0x80 : 0))
        bytes.append(bigEndian: sequence)
        bytes.append(bigEndian: timestamp)
        bytes.append(bigEndian: source)
        if !extensions.isEmpty {
            bytes.append(bigEndian: 0xBEDE_0000 | UInt32(extensions.count / 4))
            bytes += extensions
        }
        bytes += payload
        if padding > 0 { bytes += repeatElement(0, count: Int(padding) - 1) + [padding] }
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
        if flags & 0x10 != 0 {
            let header: UInt32 = try reader.read()
            let words = try reader.bytes(4 * (header & 0xFFFF))
            if header >> 16 == 0xBEDE { packet.extensions = Array(words) }
        }
        if flags & 0x20 != 0 {
            guard let count = reader.rest.last, count > 0 else { throw ByteReader.Truncated() }
            packet.padding = count
        }
        packet.payload = try reader.bytes(reader.rest.count - Int(packet.padding))
        return packet
    }

    /// Its number among all of the connection's packets that have this extension.
    func transportSequence(id: UInt8) -> UInt16? {
        var rest = extensions[...]
        // A zero byte is padding, and the id 15 ends the list.
        while let header = rest.popFirst(), header >> 4 != 15 {
            if header == id << 4 | 1 { return rest.number(at: 0, size: 2).map(UInt16.init(clamping:)) }
            if header != 0 { rest = rest.dropFirst(Int(header & 0x0F) + 1) }
        }
        return nil
    }

    static func transportSequence(id: UInt8, number: UInt16) -> [UInt8] {
        var word = [id << 4 | 1]
        word.append(bigEndian: number)
        return word + [0]
    }

    /// The extension that tells a browser how long it may hold a picture back.
    static func playoutDelay(id: UInt8, milliseconds: ClosedRange<UInt32>) -> [UInt8] {
        var word: [UInt8] = []
        word.append(
            bigEndian: UInt32(id) << 28 | 2 << 24 | (milliseconds.lowerBound / 10) << 12 | milliseconds.upperBound / 10)
        return word
    }
}
