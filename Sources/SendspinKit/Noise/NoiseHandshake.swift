import HearthBase

/// The two sets of algorithms that a player may choose from.
package enum NoiseSuite: String, CaseIterable, Sendable {
    case chaChaPoly = "25519_ChaChaPoly_SHA256"
    case aesGCM = "25519_AESGCM_SHA256"
}

/// One direction of an encrypted connection.
struct NoiseCipher: Sendable {
    let suite: NoiseSuite
    let key: [UInt8]
    private var count: UInt64 = 0

    init(_ suite: NoiseSuite, key: [UInt8]) {
        self.suite = suite
        self.key = key
    }

    mutating func seal(_ plain: [UInt8], associated: [UInt8] = []) throws -> [UInt8] {
        try algorithm.seal(plain, key: key, nonce: nextNonce(), associated: associated)
    }

    mutating func open(_ sealed: [UInt8], associated: [UInt8] = []) throws -> [UInt8] {
        try algorithm.open(sealed, key: key, nonce: nextNonce(), associated: associated)
    }

    private var algorithm: AEAD { suite == .chaChaPoly ? .chaChaPoly : .aesGCM }

    private mutating func nextNonce() -> [UInt8] {
        defer { count += 1 }
        return [0, 0, 0, 0] + (suite == .chaChaPoly ? count.byteSwapped : count).bigEndianBytes
    }
}

/// The Noise handshake `KKpsk2`, which the leader begins. Each side knows the other's lasting key beforehand.
///
///     -> e, es, ss
///     <- e, ee, se, psk
struct NoiseHandshake: Sendable {
    /// What a finished handshake leaves.
    struct Keys: Sendable {
        var sending: NoiseCipher
        var receiving: NoiseCipher
        /// It names this handshake, and is the prologue of the next.
        let hash: [UInt8]
    }

    private static let hashSize = 32

    private let suite: NoiseSuite
    private let own: X25519Key
    private let ephemeral: X25519Key
    private let other: [UInt8]
    private var othersEphemeral: [UInt8] = []
    private var chainingKey: [UInt8]
    private var hash: [UInt8]
    private var cipher: NoiseCipher

    init(_ suite: NoiseSuite, isLeader: Bool, own: X25519Key, other: [UInt8], ephemeral: X25519Key, prologue: [UInt8]) {
        self.suite = suite
        self.own = own
        self.other = other
        self.ephemeral = ephemeral
        let name = Array("Noise_KKpsk2_\(suite.rawValue)".utf8)
        hash = name.count == Self.hashSize ? name : Digest.sha256(name)
        chainingKey = hash
        cipher = NoiseCipher(suite, key: [])
        for known in [prologue] + (isLeader ? [own.publicKey, other] : [other, own.publicKey]) { mixHash(known) }
    }

    // MARK: The leader's part

    mutating func writeFirst(_ payload: [UInt8]) throws -> [UInt8] {
        mix(ephemeral: ephemeral.publicKey)
        mixKey(try ephemeral.sharedSecret(with: other))
        mixKey(try own.sharedSecret(with: other))
        return try ephemeral.publicKey + seal(payload)
    }

    /// It leaves the handshake as it was, so that another key can be tried.
    func readSecond(_ message: [UInt8], presharedKey: [UInt8]) throws -> Keys {
        var state = self
        let sealed = try state.takeEphemeral(from: message)
        state.mixKey(try ephemeral.sharedSecret(with: state.othersEphemeral))
        state.mixKey(try own.sharedSecret(with: state.othersEphemeral))
        state.mix(presharedKey: presharedKey)
        _ = try state.open(sealed)
        let (first, second) = state.split()
        return Keys(sending: first, receiving: second, hash: state.hash)
    }

    // MARK: The player's part

    mutating func readFirst(_ message: [UInt8]) throws -> [UInt8] {
        let sealed = try takeEphemeral(from: message)
        mixKey(try own.sharedSecret(with: othersEphemeral))
        mixKey(try own.sharedSecret(with: other))
        return try open(sealed)
    }

    mutating func writeSecond(_ payload: [UInt8], presharedKey: [UInt8]) throws -> (message: [UInt8], keys: Keys) {
        mix(ephemeral: ephemeral.publicKey)
        mixKey(try ephemeral.sharedSecret(with: othersEphemeral))
        mixKey(try ephemeral.sharedSecret(with: other))
        mix(presharedKey: presharedKey)
        let message = try ephemeral.publicKey + seal(payload)
        let (first, second) = split()
        return (message, Keys(sending: second, receiving: first, hash: hash))
    }

    // MARK: The symmetric state

    /// Returns the rest of the message.
    private mutating func takeEphemeral(from message: [UInt8]) throws -> [UInt8] {
        guard message.count >= X25519Key.size + AEAD.tagSize else { throw Failure.malformed("a short handshake") }
        othersEphemeral = Array(message.prefix(X25519Key.size))
        mix(ephemeral: othersEphemeral)
        return Array(message.dropFirst(X25519Key.size))
    }

    private mutating func mix(ephemeral key: [UInt8]) {
        mixHash(key)
        mixKey(key)
    }

    private mutating func mix(presharedKey: [UInt8]) {
        let keys = derive(3, from: presharedKey)
        chainingKey = keys[0]
        mixHash(keys[1])
        cipher = NoiseCipher(suite, key: keys[2])
    }

    private mutating func mixHash(_ bytes: [UInt8]) { hash = Digest.sha256(hash + bytes) }

    private mutating func mixKey(_ material: [UInt8]) {
        let keys = derive(2, from: material)
        chainingKey = keys[0]
        cipher = NoiseCipher(suite, key: keys[1])
    }

    private mutating func seal(_ plain: [UInt8]) throws -> [UInt8] {
        let sealed = try cipher.seal(plain, associated: hash)
        mixHash(sealed)
        return sealed
    }

    private mutating func open(_ sealed: [UInt8]) throws -> [UInt8] {
        let plain = try cipher.open(sealed, associated: hash)
        mixHash(sealed)
        return plain
    }

    private func split() -> (NoiseCipher, NoiseCipher) {
        let keys = derive(2, from: [])
        return (NoiseCipher(suite, key: keys[0]), NoiseCipher(suite, key: keys[1]))
    }

    /// HKDF, salted with the chaining key.
    private func derive(_ count: UInt8, from material: [UInt8]) -> [[UInt8]] {
        let root = Digest.hmacSHA256(material, key: chainingKey)
        var keys: [[UInt8]] = []
        for number in 1...count { keys.append(Digest.hmacSHA256((keys.last ?? []) + [number], key: root)) }
        return keys
    }
}
