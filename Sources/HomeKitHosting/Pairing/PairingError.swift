import HearthBase

/// Why a step of pairing is refused, by the number that the controller is told.
enum PairingError: UInt8, Error {
    case unknown = 1
    /// A wrong code or signature, or the lack of a right.
    case authentication = 2
    case full = 4
    case tooManyTries = 5
    case alreadyPaired = 6
    case busy = 7
}

/// The key of one of pairing's encrypted steps.
struct StepKey {
    let bytes: [UInt8]

    init(_ secret: [UInt8], for purpose: String) throws {
        bytes = try Digest.hkdfSHA512(secret, salt: purpose + "-Salt", info: purpose + "-Info")
    }

    func seal(_ message: TLV, as step: String) throws -> [UInt8] {
        try AEAD.chaChaPoly.seal(message.bytes, key: bytes, nonce: [0, 0, 0, 0] + step.utf8)
    }

    func open(_ sealed: [UInt8]?, as step: String) throws(PairingError) -> TLV {
        do {
            return try TLV(parsing: AEAD.chaChaPoly.open(sealed ?? [], key: bytes, nonce: [0, 0, 0, 0] + step.utf8))
        } catch {
            throw .authentication
        }
    }
}
