import HearthBase

/// The secret that a handshake mixes in, which says how far the two sides trust each other.
package struct PresharedKey: Equatable, Sendable {
    package enum Category: String, Codable, Sendable {
        case paired = "lt"
        case token = "pr"
        /// Everyone knows it.
        case sentinel = "sn"
    }

    package static let size = 32
    package static let sentinel = PresharedKey(.sentinel, bytes: Digest.sha256("sendspin-sentinel-psk-v1".utf8))

    package let category: Category
    package let bytes: [UInt8]

    package init(_ category: Category, bytes: [UInt8]) {
        self.category = category
        self.bytes = bytes
    }

    var id: String { Digest.sha256(Array("sendspin-psk-id-v1".utf8) + bytes).base64URL }
}

/// What a player shows to its owner, who gives it to a leader: the player's id, and a key for pairing.
package struct PairingToken: Equatable, Sendable, CustomStringConvertible {
    private static let prefix = "SP:0"
    /// Base32, with 9 in the place of 2.
    private static let digits = Array("ABCDEFGHIJKLMNOPQRSTUVWXYZ934567")

    package let playerKey: [UInt8]
    package let key: PresharedKey

    package init(playerKey: [UInt8], secret: [UInt8]) {
        self.playerKey = playerKey
        key = PresharedKey(.token, bytes: secret)
    }

    /// It may be in either case, and broken by spaces as it was copied.
    package init(parsing text: String) throws(Failure) {
        let invalid = Failure(
            .invalid, "That is not a Sendspin pairing token.",
            hint: "Copy all of it from the player. It begins with \(Self.prefix).")
        let whole = text.uppercased().filter { !$0.isWhitespace }
        guard whole.hasPrefix(Self.prefix) else { throw invalid }
        var bytes: [UInt8] = []
        var (bits, bitCount) = (0, 0)
        for character in whole.dropFirst(Self.prefix.count) {
            guard let digit = Self.digits.firstIndex(of: character == "2" ? "9" : character) else { throw invalid }
            bits = (bits << 5 | digit) & 0xFFFF
            bitCount += 5
            guard bitCount >= 8 else { continue }
            bitCount -= 8
            bytes.append(UInt8(truncatingIfNeeded: bits >> bitCount))
        }
        guard bytes.count >= X25519Key.size + PresharedKey.size else { throw invalid }
        self.init(
            playerKey: Array(bytes.prefix(X25519Key.size)),
            secret: Array(bytes.dropFirst(X25519Key.size).prefix(PresharedKey.size)))
    }

    package var description: String {
        let bytes = playerKey + key.bytes + [0]
        let digits = stride(from: 0, to: (bytes.count - 1) * 8, by: 5).map { bit in
            let pair = Int(bytes[bit / 8]) << 8 | Int(bytes[bit / 8 + 1])
            return Self.digits[pair >> (11 - bit % 8) & 31]
        }
        return Self.prefix + String(digits)
    }
}
