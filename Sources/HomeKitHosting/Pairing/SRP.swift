import HearthBase

/// The accessory's side of SRP-6a, by which a controller proves that it knows the code.
struct SRP {
    private static let group = Modulus.prime3072
    private static let generator: [UInt8] = [5]
    private static let user = Array("Pair-Setup".utf8)

    let salt: [UInt8]
    /// B.
    let publicKey: [UInt8]
    /// b.
    private let secret: [UInt8]
    /// v.
    private let verifier: [UInt8]

    /// Controllers differ on whether leading zeros count, so neither the salt nor the public key has any.
    static func drawn(for code: String) throws -> SRP {
        while true {
            let srp = try SRP(code: code, salt: .random(count: 16), secret: .random(count: 32))
            if srp.salt.first != 0, srp.publicKey.first != 0 { return srp }
        }
    }

    init(code: String, salt: [UInt8], secret: [UInt8]) throws {
        let group = Self.group
        self.salt = salt
        self.secret = secret
        verifier = try group.power(Self.generator, Digest.sha512(salt + Digest.sha512(Self.user + ":\(code)".utf8)))
        let multiplier = Digest.sha512(group.bytes + Self.padded(Self.generator))
        publicKey = try group.sum(group.product(multiplier, verifier), group.power(Self.generator, secret))
    }

    /// The session's key and the accessory's own proof, or nil if the controller's proof is wrong.
    func check(proof: [UInt8], publicKey other: [UInt8]) throws -> (key: [UInt8], proof: [UInt8])? {
        let group = Self.group
        // With a multiple of the prime, the key would not depend on the code.
        guard other.count <= group.bytes.count, try group.sum(other, []).contains(where: { $0 != 0 }) else {
            return nil
        }
        let other = Self.padded(other)
        let scrambler = Digest.sha512(other + publicKey)
        let shared = try group.power(group.product(other, group.power(verifier, scrambler)), secret)
        let ofGroup = zip(Digest.sha512(group.bytes), Digest.sha512(Self.generator)).map { $0 ^ $1 }
        let opening = ofGroup + Digest.sha512(Self.user) + salt
        // Apple's kit drops the leading zeros of these numbers, and aiohomekit keeps them.
        for form in [Self.stripped, Self.padded] {
            let key = Digest.sha512(form(shared))
            guard Digest.sha512(opening + form(other) + form(publicKey) + key).equalsInConstantTime(proof) else {
                continue
            }
            return (key, Digest.sha512(other + proof + key))
        }
        return nil
    }

    private static func padded(_ number: [UInt8]) -> [UInt8] {
        [UInt8](repeating: 0, count: group.bytes.count - number.count) + number
    }

    private static func stripped(_ number: [UInt8]) -> [UInt8] { Array(number.drop { $0 == 0 }) }
}
