import HearthBase

/// One Opus packet of private listening, in its RTP wrapping (RFC 3550).
package struct RTPPacket: Equatable, Sendable {
    package static let payloadType: UInt8 = 97

    package var sequence: UInt16
    /// Devices count about 1,000 a second in place of 48,000, so nothing is scheduled by it.
    package var timestamp: UInt32
    package var payload: [UInt8]

    package init(sequence: UInt16, timestamp: UInt32, payload: [UInt8]) {
        self.sequence = sequence
        self.timestamp = timestamp
        self.payload = payload
    }

    package init?(_ bytes: [UInt8]) {
        let isRTP = bytes.count > 12 && bytes[0] >> 6 == 2
        guard isRTP, bytes[1] & 0x7F == Self.payloadType else { return nil }
        let hasPadding = bytes[0] & 0x20 != 0
        let hasExtension = bytes[0] & 0x10 != 0
        var start = 12 + 4 * Int(bytes[0] & 0x0F)
        if hasExtension {
            guard bytes.count >= start + 4 else { return nil }
            start += 4 + 4 * Int(UInt16(bigEndianBytes: bytes[start + 2..<start + 4]))
        }
        let end = bytes.count - (hasPadding ? Int(bytes[bytes.count - 1]) : 0)
        guard start < end else { return nil }
        self.init(
            sequence: UInt16(bigEndianBytes: bytes[2..<4]), timestamp: UInt32(bigEndianBytes: bytes[4..<8]),
            payload: Array(bytes[start..<end]))
    }

    package var bytes: [UInt8] {
        [0x80, Self.payloadType] + sequence.bigEndianBytes + timestamp.bigEndianBytes + [0, 0, 0, 0] + payload
    }
}
