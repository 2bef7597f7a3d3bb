import CCrypto

/// A private key for Diffie-Hellman on Curve25519, from libcrypto.
package struct X25519Key: Equatable, Sendable {
    package static let size = 32

    package let secret: [UInt8]
    package let publicKey: [UInt8]

    package init() throws { try self.init(secret: .random(count: Self.size)) }

    package init(secret: [UInt8]) throws {
        let key = EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, nil, secret, secret.count)
        defer { EVP_PKEY_free(key) }
        var publicKey = [UInt8](repeating: 0, count: Self.size)
        var size = Self.size
        guard key != nil, EVP_PKEY_get_raw_public_key(key, &publicKey, &size) == 1 else { throw Self.unusable }
        self.secret = secret
        self.publicKey = publicKey
    }

    /// Throws for what is no key, and for a key that would make the secret all zeros.
    package func sharedSecret(with publicKey: [UInt8]) throws -> [UInt8] {
        let own = EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, nil, secret, secret.count)
        let other = EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, nil, publicKey, publicKey.count)
        let context = EVP_PKEY_CTX_new(own, nil)
        defer {
            EVP_PKEY_CTX_free(context)
            EVP_PKEY_free(own)
            EVP_PKEY_free(other)
        }
        var shared = [UInt8](repeating: 0, count: Self.size)
        var size = Self.size
        guard other != nil, EVP_PKEY_derive_init(context) == 1, EVP_PKEY_derive_set_peer(context, other) == 1,
            EVP_PKEY_derive(context, &shared, &size) == 1
        else { throw Self.unusable }
        return shared
    }

    private static let unusable = Failure(.refused, "A key is not one for X25519.")
}

/// Authenticated encryption, from libcrypto. A key has 32 bytes and a nonce 12, and the tag follows the text.
package enum AEAD: Sendable {
    case chaChaPoly, aesGCM

    package static let tagSize = 16

    package func seal(_ plain: [UInt8], key: [UInt8], nonce: [UInt8], associated: [UInt8] = []) throws -> [UInt8] {
        var tag = [UInt8](repeating: 0, count: Self.tagSize)
        return try run(encrypting: true, plain[...], key: key, nonce: nonce, associated: associated, tag: &tag) + tag
    }

    /// Throws unless it was sealed with the same key, nonce and associated data.
    package func open(_ sealed: [UInt8], key: [UInt8], nonce: [UInt8], associated: [UInt8] = []) throws -> [UInt8] {
        var tag = Array(sealed.suffix(Self.tagSize))
        let text = sealed.dropLast(Self.tagSize)
        return try run(encrypting: false, text, key: key, nonce: nonce, associated: associated, tag: &tag)
    }

    private func run(
        encrypting: Bool, _ text: ArraySlice<UInt8>, key: [UInt8], nonce: [UInt8], associated: [UInt8],
        tag: inout [UInt8]
    ) throws -> [UInt8] {
        let context = EVP_CIPHER_CTX_new()
        defer { EVP_CIPHER_CTX_free(context) }
        let cipher = self == .chaChaPoly ? EVP_chacha20_poly1305() : EVP_aes_256_gcm()
        // The room for a tag spares `seal` a copy, and gives an empty text a buffer.
        var result = [UInt8](repeating: 0, count: text.count + Self.tagSize)
        var size: Int32 = 0
        let tagSize = Int32(Self.tagSize)
        guard key.count == 32, nonce.count == 12, tag.count == Self.tagSize, let count = Int32(exactly: text.count),
            EVP_CipherInit_ex(context, cipher, nil, key, nonce, encrypting ? 1 : 0) == 1,
            associated.isEmpty || EVP_CipherUpdate(context, nil, &size, associated, Int32(associated.count)) == 1,
            text.isEmpty
                || text.withUnsafeBufferPointer({ EVP_CipherUpdate(context, &result, &size, $0.baseAddress, count) })
                    == 1,
            encrypting || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, tagSize, &tag) == 1,
            EVP_CipherFinal_ex(context, &result, &size) == 1,
            !encrypting || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, tagSize, &tag) == 1
        else { throw Failure(.refused, "A message is damaged, or was encrypted with another key.") }
        result.removeLast(Self.tagSize)
        return result
    }
}
