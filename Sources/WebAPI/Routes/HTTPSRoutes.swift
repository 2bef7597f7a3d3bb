import HearthBase
import HearthNet
import Hub
import HubCore

extension API {
    static let https: [any AnyOperation] = [describeHTTPS, authorityDER, authorityPEM, authorityProfile]

    package struct HTTPSDescription: Message {
        /// Left out while HTTPS is not being served.
        package let port: Int?
        /// The SHA-256 of the authority's certificate, as `AB:CD:…`.
        package let fingerprint: String
        /// The page that offers the certificate, and gives the steps for each system.
        package let page: String
    }

    package static let describeHTTPS = Operation<Nothing, HTTPSDescription>(
        "GET /https", "Give the secure port, and the fingerprint of the hub's certificate authority", access: .open
    ) { _, call in
        let digest = Digest.sha256(try await call.securePort.authority.certificate().der)
        return HTTPSDescription(
            port: call.securePort.number.map(Int.init),
            fingerprint: digest.fingerprintText,
            page: try call.pairing.origin(at: call.hubAddress) + "/trust/")
    }

    static let authorityDER = authorityFile("crt", "in DER", type: "application/x-x509-ca-cert") { authority, _ in
        authority.der
    }
    static let authorityPEM = authorityFile("pem", "in PEM", type: "application/x-pem-file") { authority, _ in
        authority.pem
    }
    static let authorityProfile = authorityFile(
        "mobileconfig", "as a profile for Apple's devices", type: AppleProfile.mimeType
    ) {
        AppleProfile.bytes(installing: $0, ofHub: $1.hub.core.options.name)
    }

    private static func authorityFile(
        _ ending: String, _ form: String, type: String, bytes: @escaping @Sendable (Certificate, Call) -> [UInt8]
    ) -> RawOperation<Nothing> {
        RawOperation(
            "GET /https/hearthcast.\(ending)", "Get the authority's certificate \(form)", gives: type, access: .open
        ) {
            _, call in
            HTTPResponse(type: type, bytes: bytes(try await call.securePort.authority.certificate(), call))
        }
    }
}
