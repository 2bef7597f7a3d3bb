import HearthBase

/// One direction of an encrypted connection: frames of a length, the sealed bytes and a tag.
struct Frames {
    static let frameBytes = 1024

    private let key: [UInt8]
    private var counter: UInt64 = 0
    private var pending: [UInt8] = []

    /// The keys are named from the controller's side.
    static func toController(secret: [UInt8]) throws -> Frames { try Frames(secret, "Control-Read-Encryption-Key") }
    static func fromController(secret: [UInt8]) throws -> Frames { try Frames(secret, "Control-Write-Encryption-Key") }

    private init(_ secret: [UInt8], _ purpose: String) throws {
        key = try Digest.hkdfSHA512(secret, salt: "Control-Salt", info: purpose)
    }

    mutating func seal(_ plain: [UInt8]) throws -> [UInt8] {
        var frames: [UInt8] = []
        for start in stride(from: 0, to: plain.count, by: Self.frameBytes) {
            let piece = Array(plain[start...].prefix(Self.frameBytes))
            let length = Array(UInt16(piece.count).bigEndianBytes.reversed())
            frames += try length + AEAD.chaChaPoly.seal(piece, key: key, nonce: nextNonce(), associated: length)
        }
        return frames
    }

    /// What the frames hold that these bytes complete.
    mutating func open(_ bytes: [UInt8]) throws -> [UInt8] {
        pending += bytes
        var rest = pending[...]
        var plain: [UInt8] = []
        while let count = rest.number(at: 0, size: 2, bigEndian: false) {
            guard count <= Self.frameBytes else {
                throw Failure(.limit, "A frame may hold at most \(Self.frameBytes) bytes.")
            }
            let sealed = rest.dropFirst(2).prefix(count + AEAD.tagSize)
            guard sealed.count == count + AEAD.tagSize else { break }
            plain += try AEAD.chaChaPoly.open(
                Array(sealed), key: key, nonce: nextNonce(), associated: Array(rest.prefix(2)))
            rest = rest[sealed.endIndex...]
        }
        pending = Array(rest)
        return plain
    }

    private mutating func nextNonce() -> [UInt8] {
        defer { counter += 1 }
        return [0, 0, 0, 0] + counter.bigEndianBytes.reversed()
    }
}
