import HearthBase

/// The control packets of private listening. Each is a datagram of its own, with SSRC 0.
package enum RTCPPacket: Equatable, Sendable {
    /// `VDLY`: asks the device to hold the picture back.
    case videoDelay(microseconds: UInt32)
    /// `XDLY`: the delay that the device applies.
    case appliedDelay(microseconds: UInt32)
    /// `CVER`
    case clientVersion
    /// `NCLI`: the device has accepted the client.
    case newClient
    /// Keeps the stream alive; it needs no statistics.
    case receiverReport
    case goodbye

    private static let receiverReportType: UInt8 = 201
    private static let goodbyeType: UInt8 = 203
    private static let applicationType: UInt8 = 204

    package var bytes: [UInt8] {
        switch self {
        case .videoDelay(let delay): Self.application("VDLY", delay.bigEndianBytes)
        case .appliedDelay(let delay): Self.application("XDLY", delay.bigEndianBytes)
        case .clientVersion: Self.application("CVER", Array("0002".utf8))
        case .newClient: Self.application("NCLI", [])
        case .receiverReport: [0x80, Self.receiverReportType, 0, 1, 0, 0, 0, 0]
        case .goodbye: [0x81, Self.goodbyeType, 0, 1, 0, 0, 0, 0]
        }
    }

    package init?(_ bytes: [UInt8]) {
        guard bytes.count >= 8, bytes[0] >> 6 == 2 else { return nil }
        let name = String(decoding: bytes.dropFirst(8).prefix(4), as: UTF8.self)
        let value = bytes.count >= 16 ? UInt32(bigEndianBytes: bytes[12..<16]) : nil
        switch (bytes[1], name, value) {
        case (Self.receiverReportType, _, _): self = .receiverReport
        case (Self.goodbyeType, _, _): self = .goodbye
        case (Self.applicationType, "VDLY", let delay?): self = .videoDelay(microseconds: delay)
        case (Self.applicationType, "XDLY", let delay?): self = .appliedDelay(microseconds: delay)
        case (Self.applicationType, "CVER", .some): self = .clientVersion
        case (Self.applicationType, "NCLI", _): self = .newClient
        default: return nil
        }
    }

    private static func application(_ name: String, _ data: [UInt8]) -> [UInt8] {
        [0x80, applicationType, 0, UInt8(2 + data.count / 4), 0, 0, 0, 0] + Array(name.utf8) + data
    }
}
