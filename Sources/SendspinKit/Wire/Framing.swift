import HearthBase
import MediaModel

/// What a connection carries.
package enum Frame: Sendable {
    case message(Message)
    case sound(TimedPacket)
}

/// Frames as the bytes that are encrypted: a byte for the kind, and then the body. One that is too long for a Noise
/// message goes in pieces.
package struct Framing: Sendable {
    private enum Kind: UInt8 {
        case json = 0
        case piece = 1
        /// Early Noise has these in place of `piece` and its flags.
        case earlyPiece = 2, earlyLastPiece = 3
        case sound = 4
    }

    private static let longestPlain = 65_535 - AEAD.tagSize
    private static let firstFlag: UInt8 = 2
    private static let lastFlag: UInt8 = 1

    package var dialect = Dialect.current
    /// The pieces so far.
    private var gathered: [UInt8]?

    package init() {}

    /// - Parameter now: By the leader's clock.
    func bytes(of packet: TimedPacket, now: Microseconds) -> [UInt8] {
        var bytes = [Kind.sound.rawValue]
        bytes.append(bigEndian: Int64(packet.time))
        if dialect == .current { bytes.append(bigEndian: UInt32(clamping: packet.time - now)) }
        return bytes + packet.bytes
    }

    func bytes(of message: Message) -> [UInt8] { [Kind.json.rawValue] + message.text }

    func pieces(of whole: [UInt8]) -> [[UInt8]] {
        guard whole.count > Self.longestPlain else { return [whole] }
        let room = Self.longestPlain - 2
        return stride(from: 0, to: whole.count, by: room).map { start in
            let isLast = start + room >= whole.count
            let head =
                dialect == .current
                ? [Kind.piece.rawValue, (start == 0 ? Self.firstFlag : 0) | (isLast ? Self.lastFlag : 0)]
                : [(isLast ? Kind.earlyLastPiece : .earlyPiece).rawValue]
            return head + whole[start...].prefix(room)
        }
    }

    /// Nil for a piece that is not the last, and for a kind that belongs to another role.
    package mutating func read(_ bytes: [UInt8]) throws -> Frame? {
        switch bytes.first.flatMap(Kind.init) {
        case .piece:
            guard let flags = bytes.dropFirst().first, (flags & Self.firstFlag != 0) == (gathered == nil) else {
                throw Failure.malformed("pieces out of order")
            }
            return try gather(bytes.dropFirst(2), isLast: flags & Self.lastFlag != 0)
        case .earlyPiece: return try gather(bytes.dropFirst(), isLast: false)
        case .earlyLastPiece: return try gather(bytes.dropFirst(), isLast: true)
        default:
            guard gathered == nil else { throw Failure.malformed("pieces out of order") }
            return try frame(in: bytes)
        }
    }

    private mutating func gather(_ piece: ArraySlice<UInt8>, isLast: Bool) throws -> Frame? {
        var whole = gathered.take() ?? []
        whole += piece
        guard whole.count <= Sendspin.messageBytes else {
            throw Failure.malformed("a message of more than \(Limits.describe(bytes: Sendspin.messageBytes))")
        }
        if isLast { return try frame(in: whole) }
        gathered = whole
        return nil
    }

    private func frame(in bytes: [UInt8]) throws -> Frame? {
        var reader = ByteReader(bytes)
        do {
            switch Kind(rawValue: try reader.read()) {
            case .json: return .message(try Message(parsing: Array(reader.rest)))
            case .sound:
                let time = try Microseconds(reader.read(Int64.self)).checkedAsTime()
                if dialect == .current { try reader.skip(4) }
                return .sound(TimedPacket(time: time, bytes: Array(reader.rest)))
            case .piece, .earlyPiece, .earlyLastPiece: throw Failure.malformed("pieces within pieces")
            case nil: return nil
            }
        } catch is ByteReader.Truncated {
            throw Failure.malformed("a message without its header")
        }
    }
}
