import CCrypto

/// Arithmetic modulo a large odd number, from libcrypto. Numbers are big-endian, and each result is as long as that one.
package struct Modulus: Sendable {
    private typealias Number = OpaquePointer?
    private typealias Operation = (
        _ result: Number, _ left: Number, _ right: Number, _ modulus: Number, _ context: OpaquePointer?
    ) -> Int32

    /// The prime of 3,072 bits in RFC 3526.
    package static let prime3072: Modulus = {
        let prime = BN_get_rfc3526_prime_3072(nil)
        defer { BN_free(prime) }
        var bytes = [UInt8](repeating: 0, count: 384)
        BN_bn2binpad(prime, &bytes, Int32(bytes.count))
        return Modulus(bytes)
    }()

    package let bytes: [UInt8]

    package init(_ bytes: [UInt8]) { self.bytes = bytes }

    package func sum(_ left: [UInt8], _ right: [UInt8]) throws -> [UInt8] { try apply(BN_mod_add, left, right) }
    package func product(_ left: [UInt8], _ right: [UInt8]) throws -> [UInt8] { try apply(BN_mod_mul, left, right) }

    /// Its time does not tell the exponent.
    package func power(_ base: [UInt8], _ exponent: [UInt8]) throws -> [UInt8] {
        try apply({ BN_mod_exp_mont_consttime($0, $1, $2, $3, $4, nil) }, base, exponent)
    }

    private func apply(_ operation: Operation, _ left: [UInt8], _ right: [UInt8]) throws -> [UInt8] {
        let numbers = [[], left, right, bytes].map { (bytes: [UInt8]) in
            BN_bin2bn(bytes, Int32(clamping: bytes.count), nil)
        }
        let context = BN_CTX_new()
        defer {
            BN_CTX_free(context)
            for number in numbers { BN_clear_free(number) }
        }
        var result = [UInt8](repeating: 0, count: bytes.count)
        guard context != nil, !numbers.contains(nil),
            operation(numbers[0], numbers[1], numbers[2], numbers[3], context) == 1,
            BN_bn2binpad(numbers[0], &result, Int32(bytes.count)) > 0
        else { throw Failure(.system, "libcrypto cannot compute.") }
        return result
    }
}
