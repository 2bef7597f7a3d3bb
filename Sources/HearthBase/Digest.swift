import CCrypto
import FoundationEssentials

/// Hashes, from libcrypto.
package enum Digest {
    package static func md5(_ bytes: some Sequence<UInt8>) -> [UInt8] { hash(Array(bytes), with: EVP_md5()) }
    package static func sha1(_ bytes: some Sequence<UInt8>) -> [UInt8] { hash(Array(bytes), with: EVP_sha1()) }
    package static func sha256(_ bytes: some Sequence<UInt8>) -> [UInt8] { hash(Array(bytes), with: EVP_sha256()) }
    package static func sha512(_ bytes: some Sequence<UInt8>) -> [UInt8] { hash(Array(bytes), with: EVP_sha512()) }

    package static func hmacSHA1(_ bytes: [UInt8], key: [UInt8]) -> [UInt8] { hmac(bytes, key: key, with: EVP_sha1()) }

    package static func hmacSHA256(_ bytes: [UInt8], key: [UInt8]) -> [UInt8] {
        hmac(bytes, key: key, with: EVP_sha256())
    }

    /// A key of 32 bytes, by HKDF with SHA-512.
    package static func hkdfSHA512(_ secret: [UInt8], salt: String, info: String) throws -> [UInt8] {
        let context = EVP_PKEY_CTX_new_id(EVP_PKEY_HKDF, nil)
        defer { EVP_PKEY_CTX_free(context) }
        var key = [UInt8](repeating: 0, count: 32)
        var size = key.count
        guard EVP_PKEY_derive_init(context) == 1, EVP_PKEY_CTX_set_hkdf_md(context, EVP_sha512()) == 1,
            EVP_PKEY_CTX_set1_hkdf_key(context, secret, Int32(clamping: secret.count)) == 1,
            EVP_PKEY_CTX_set1_hkdf_salt(context, salt, Int32(clamping: salt.utf8.count)) == 1,
            EVP_PKEY_CTX_add1_hkdf_info(context, info, Int32(clamping: info.utf8.count)) == 1,
            EVP_PKEY_derive(context, &key, &size) == 1
        else { throw Failure(.system, "libcrypto cannot derive a key.") }
        return key
    }

    private static func hmac(_ bytes: [UInt8], key: [UInt8], with algorithm: OpaquePointer?) -> [UInt8] {
        var digest = [UInt8](repeating: 0, count: Int(EVP_MD_get_size(algorithm)))
        let result = HMAC(algorithm, key, Int32(clamping: key.count), bytes, bytes.count, &digest, nil)
        precondition(result != nil, "libcrypto cannot hash")
        return digest
    }

    private static func hash(_ bytes: [UInt8], with algorithm: OpaquePointer?) -> [UInt8] {
        var digest = [UInt8](repeating: 0, count: Int(EVP_MAX_MD_SIZE))
        var size: UInt32 = 0
        let status = EVP_Digest(bytes, bytes.count, &digest, &size, algorithm, nil)
        precondition(status == 1, "libcrypto cannot hash")
        return Array(digest.prefix(Int(size)))
    }
}

extension [UInt8] {
    /// Bytes from the system's secure generator.
    package static func random(count: Int) -> [UInt8] { (0..<count).map { _ in .random(in: 0...255) } }

    /// Compares secrets, in a time that does not tell where they differ.
    package func equalsInConstantTime(_ other: [UInt8]) -> Bool {
        count == other.count && CRYPTO_memcmp(self, other, count) == 0
    }

    package init?(base64 text: some StringProtocol) {
        guard let data = Data(base64Encoded: String(text.filter { !$0.isWhitespace })) else { return nil }
        self.init(data)
    }

    /// Base64 with `-` and `_`, and no padding.
    package init?(base64URL text: String) {
        let padding = String(repeating: "=", count: (4 - text.utf8.count % 4) % 4)
        self.init(base64: text.replacing("-", with: "+").replacing("_", with: "/") + padding)
    }
}

extension Sequence<UInt8> {
    package var base64: String { Data(self).base64EncodedString() }

    package var base64URL: String { base64.replacing("+", with: "-").replacing("/", with: "_").filter { $0 != "=" } }

    /// As certificates' fingerprints are written: `0A:1B`.
    package var fingerprintText: String { map { [$0].hex.uppercased() }.joined(separator: ":") }

    /// Two lower-case digits for each byte.
    package var hex: String {
        let digits = [UInt8]("0123456789abcdef".utf8)
        return String(decoding: flatMap { [digits[Int($0 >> 4)], digits[Int($0 & 15)]] }, as: UTF8.self)
    }
}
