import CCrypto

/// A private key for Ed25519 signatures, from libcrypto.
package struct Ed25519Key: Sendable {
    package static let size = 32
    private static let signatureSize = 64

    package let publicKey: [UInt8]
    private let secret: [UInt8]

    package init(secret: [UInt8]) throws {
        let key = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nil, secret, secret.count)
        defer { EVP_PKEY_free(key) }
        var publicKey = [UInt8](repeating: 0, count: Self.size)
        var size = Self.size
        guard key != nil, EVP_PKEY_get_raw_public_key(key, &publicKey, &size) == 1 else {
            throw Failure(.refused, "A key is not one for Ed25519.")
        }
        self.secret = secret
        self.publicKey = publicKey
    }

    package func signature(of message: [UInt8]) throws -> [UInt8] {
        let key = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nil, secret, secret.count)
        let context = EVP_MD_CTX_new()
        defer {
            EVP_MD_CTX_free(context)
            EVP_PKEY_free(key)
        }
        var signature = [UInt8](repeating: 0, count: Self.signatureSize)
        var size = Self.signatureSize
        guard EVP_DigestSignInit(context, nil, nil, nil, key) == 1,
            EVP_DigestSign(context, &signature, &size, message, message.count) == 1
        else { throw Failure(.system, "libcrypto cannot sign.") }
        return signature
    }

    /// False also for what is no key or no signature.
    package static func isValid(_ signature: [UInt8], of message: [UInt8], by publicKey: [UInt8]) -> Bool {
        let key = EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nil, publicKey, publicKey.count)
        let context = EVP_MD_CTX_new()
        defer {
            EVP_MD_CTX_free(context)
            EVP_PKEY_free(key)
        }
        return key != nil && EVP_DigestVerifyInit(context, nil, nil, nil, key) == 1
            && EVP_DigestVerify(context, signature, signature.count, message, message.count) == 1
    }
}
