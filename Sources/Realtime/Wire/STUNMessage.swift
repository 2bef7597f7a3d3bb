import HearthBase
import HearthNet

/// A binding request or response (RFC 8489), as ICE uses them to prove a path and keep it open.
struct STUNMessage: Equatable {
    enum Kind: UInt16 {
        case request = 0x0001
        case response = 0x0101
        case refusal = 0x0111
    }

    enum Reason: Int {
        case unauthenticated = 401
        case roleConflict = 487
    }

    enum Attribute {
        static let username: UInt16 = 0x0006
        static let integrity: UInt16 = 0x0008
        static let errorCode: UInt16 = 0x0009
        static let mappedAddress: UInt16 = 0x0020
        static let priority: UInt16 = 0x0024
        static let useCandidate: UInt16 = 0x0025
        static let fingerprint: UInt16 = 0x8028
        static let controlled: UInt16 = 0x8029
        static let controlling: UInt16 = 0x802A
    }

    private static let cookie: UInt32 = 0x2112_A442

    var kind: Kind
    var transaction: [UInt8] = .random(count: 12)
    var attributes: [UInt16: [UInt8]] = [:]

    /// The answer to this request, which tells its sender how it is seen.
    func response(to source: Endpoint) -> STUNMessage {
        var address: [UInt8] = [0, 1]
        address.append(bigEndian: source.port ^ UInt16(Self.cookie >> 16))
        address.append(bigEndian: source.address.bits ^ Self.cookie)
        return STUNMessage(kind: .response, transaction: transaction, attributes: [Attribute.mappedAddress: address])
    }

    func refusal(_ reason: Reason) -> STUNMessage {
        let code: [UInt8] = [0, 0, UInt8(reason.rawValue / 100), UInt8(reason.rawValue % 100)]
        return STUNMessage(kind: .refusal, transaction: transaction, attributes: [Attribute.errorCode: code])
    }

    /// - Parameter password: Nil for the refusal of a request that was not signed rightly itself.
    func bytes(signedWith password: String?) -> [UInt8] {
        var bytes: [UInt8] = []
        bytes.append(bigEndian: kind.rawValue)
        bytes.append(bigEndian: UInt16(0))
        bytes.append(bigEndian: Self.cookie)
        bytes += transaction
        func append(_ type: UInt16, _ value: [UInt8]) {
            bytes.append(bigEndian: type)
            bytes.append(bigEndian: UInt16(clamping: value.count))
            bytes += value + repeatElement(0, count: -value.count & 3)
        }
        for (type, value) in attributes.sorted(by: { $0.key < $1.key }) { append(type, value) }
        if let password { append(Attribute.integrity, Self.integrity(of: bytes, password: password)) }
        bytes = Self.withLength(bytes, toInclude: 8)
        append(Attribute.fingerprint, (Self.crc32(bytes) ^ 0x5354_554E).bigEndianBytes)
        return bytes
    }

    /// The kind and the transaction alone, of a message whose length is right.
    static func header(of bytes: [UInt8]) -> STUNMessage? {
        guard bytes.number(at: 2, size: 2) == bytes.count - 20, bytes.number(at: 4, size: 4) == Int(cookie),
            let kind = bytes.number(at: 0, size: 2).flatMap({ Kind(rawValue: UInt16(clamping: $0)) })
        else { return nil }
        return STUNMessage(kind: kind, transaction: Array(bytes[8..<20]))
    }

    /// Nil unless the message is well formed and signed with `password`.
    static func parse(_ bytes: [UInt8], signedWith password: String) -> STUNMessage? {
        guard var message = header(of: bytes) else { return nil }
        var reader = ByteReader(bytes.dropFirst(20))
        do {
            while true {
                let type: UInt16 = try reader.read()
                let size: UInt16 = try reader.read()
                let value = try reader.bytes(size)
                if type == Attribute.integrity {
                    let expected = integrity(of: Array(bytes[..<(value.startIndex - 4)]), password: password)
                    return expected.equalsInConstantTime(Array(value)) ? message : nil
                }
                message.attributes[type] = Array(value)
                try reader.skip(-Int(size) & 3)
            }
        } catch {
            return nil  // It ends before its signature.
        }
    }

    private static func integrity(of start: [UInt8], password: String) -> [UInt8] {
        Digest.hmacSHA1(withLength(start, toInclude: 24), key: Array(password.utf8))
    }

    /// The signature and the checksum each cover a header whose length already counts them.
    private static func withLength(_ start: [UInt8], toInclude extra: Int) -> [UInt8] {
        var bytes = Array(start.prefix(2))
        bytes.append(bigEndian: UInt16(clamping: start.count - 20 + extra))
        return bytes + start.dropFirst(4)
    }

    private static func crc32(_ bytes: [UInt8]) -> UInt32 {
        ~bytes.reduce(UInt32.max) { crc, byte in
            (0..<8).reduce(crc ^ UInt32(byte)) { crc, _ in crc >> 1 ^ (crc & 1 == 1 ? 0xEDB8_8320 : 0) }
        }
    }
}
