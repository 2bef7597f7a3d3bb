import CCrypto
import FoundationEssentials

/// Hashes, from libcrypto.
package enum Digest {
    package static func sha1(_ bytes: some Sequence<UInt8>) -> [UInt8] { hash(Array(bytes), with: EVP_sha1()) }
    package static func sha256(_ bytes: some Sequence<UInt8>) -> [UInt8] { hash(Array(bytes), with: EVP_sha256()) }

    package static func hmacSHA256(_ bytes: [UInt8], key: [UInt8]) -> [UInt8] {
        var digest = [UInt8](repeating: 0, count: 32)
        let result = HMAC(EVP_sha256(), key, Int32(clamping: key.count), bytes, bytes.count, &digest, nil)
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
