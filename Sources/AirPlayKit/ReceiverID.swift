import HearthBase
import HearthNet

/// The six bytes that a receiver signs when a sender challenges it. A phone checks that it is announced under these.
package enum ReceiverID {
    /// The public half of the RSA key with which every receiver signs.
    private static let modulus = """
        59dE8qLieItsH1WgjrcFRKj6eUWqi+bGLOX1HL3U3GhC/j0Qg90u3sG/1CUtwC5vOYvfDmFI6oSFXi5ELabWJmT2dKHzBJKa3k9ok+8t9ucRqMd6
        DZHJ2YCCLlDRKSKv6kDqnw4UwPdpOMXziC/AMj3Z/lUVX1G7WSHCAWKf1zNS1eLvqr+boEjXuBOitnZ/bDzPHrTOZz0Dew0uowxf/+sG+NCK3eQJ
        VxqcaJ/vEHKIVd2M+5qL71yJQ+87X6oV3eaYvt3zWZYD6z5vYTcrtij2VZ9Zmni/UAaHqn9JdsBWLUEpVviYnhimNVvYFZeCXg/IdTQ+x4IRdiXN
        v5hEew==
        """
    private static let exponent: [UInt8] = [1, 0, 1]

    /// Challenges a receiver, which needs no password.
    package static func ask(at endpoint: Endpoint) async throws -> [UInt8] {
        let challenge = [UInt8].random(count: 16)
        let reply = try await RTSPConnection.with(endpoint, password: nil) {
            try await $0.ask("OPTIONS", "*", headers: ["Apple-Challenge": challenge.base64])
        }
        let signature = reply.headers["Apple-Response"].flatMap { [UInt8](base64URL: $0) } ?? []
        // After the padding: the challenge, the receiver's IPv4 address, its id, and zeros up to 32 bytes.
        let signed = try Modulus([UInt8](base64: modulus) ?? []).power(signature, exponent).suffix(32)
        guard signed.starts(with: challenge) else { throw Failure(.refused, "The receiver does not sign its id.") }
        return Array(signed.dropFirst(challenge.count + 4).prefix(6))
    }
}
