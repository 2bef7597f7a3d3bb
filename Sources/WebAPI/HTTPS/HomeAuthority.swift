import FoundationEssentials
import Glibc
import HearthBase
import HearthNet

/// The certificate authority that the hub makes for itself, and the certificate that it issues to the hub.
///
/// Its name constraints hold it to `.local` and to private addresses, so a device that trusts it cannot be fooled
/// about any other site.
final class HomeAuthority: Sendable {
    /// Within the state folder.
    static let folderName = "https"
    /// All that it keeps in that folder.
    static let files = [authorityFile, hubFile]
    private static let authorityFile = "authority.pem"
    private static let hubFile = "hub.pem"
    private static let day = 86_400
    /// Apple refuses a certificate that lasts over 825 days, and over 398 from a public authority.
    private static let lifetime = 365 * day
    private static let renewalTime = 30 * day
    /// From 2025 to 2075 whatever the clock says, since a machine without a battery starts in 1970.
    private static let ownValidity = 1_735_689_600...3_313_526_400
    /// GnuTLS leaves IPv6 free unless a range of it is named.
    private static let permitted = [
        "DNS:local", "IP:10.0.0.0/255.0.0.0", "IP:172.16.0.0/255.240.0.0", "IP:192.168.0.0/255.255.0.0",
        "IP:169.254.0.0/255.255.0.0", "IP:127.0.0.0/255.0.0.0", "IP:fc00::/fe00::",
    ]

    private let folder: String
    private let now: @Sendable () -> Date
    private let turns = AsyncLock()

    init(stateFolder: String, now: @escaping @Sendable () -> Date = { Date() }) {
        folder = stateFolder + "/" + Self.folderName
        self.now = now
    }

    /// The authority's own, which is made at its first use. One that cannot be read is never replaced unasked, since
    /// every device would have to trust the new one.
    func certificate() async throws -> Certificate { try await onDisk(loadAuthority) }

    /// The hub's certificate for these names and addresses. The saved one serves while it fits, since a browser that
    /// was clicked past its warning remembers that very certificate.
    func certificate(for hosts: [String]) async throws -> Certificate {
        try await onDisk { [self] in
            let authority = try loadAuthority()
            // One that is missing or damaged is simply made again.
            if let saved = try? read(Self.hubFile), saved.isSigned(by: authority), fits(saved, hosts: hosts) {
                return saved
            }
            let issued = try issue(for: hosts, by: authority)
            attempt("Saving the hub's certificate") { try write(issued, to: Self.hubFile) }
            return issued
        }
    }

    /// Whether a certificate names all the hosts, and is not due to be renewed by a clock that has been set.
    func fits(_ certificate: Certificate, hosts: [String]) -> Bool {
        let isClockUnset = seconds < Self.ownValidity.lowerBound
        let isInDate = certificate.isValid(throughout: seconds...seconds + Self.renewalTime)
        return (isInDate || isClockUnset) && hosts.allSatisfy(certificate.names)
    }

    private var seconds: Int { Int(clamping: now().timeIntervalSince1970) }

    private func onDisk(_ work: @escaping @Sendable () throws -> Certificate) async throws -> Certificate {
        try await turns.withLock { try await Disk.holding(folder).run(work) }
    }

    @Sendable private func loadAuthority() throws -> Certificate {
        do {
            return try read(Self.authorityFile)
        } catch let failure as Failure where failure.kind != .notFound {
            throw Failure(
                .system,
                "The hub's certificate authority, \(folder)/\(Self.authorityFile), cannot be used. \(failure.message)",
                hint: "Restore that file. If you delete it, the hub makes a new one, which each device must trust anew."
            )
        } catch {
            let authority = try makeAuthority()
            try write(authority, to: Self.authorityFile)
            return authority
        }
    }

    private func makeAuthority() throws -> Certificate {
        try Certificate(
            Certificate.Contents(
                name: "\(Product.name) home \([UInt8].random(count: 3).hex.uppercased())", validity: Self.ownValidity,
                extensions: [
                    "basicConstraints": "critical,CA:TRUE,pathlen:0", "keyUsage": "critical,keyCertSign,cRLSign",
                    "extendedKeyUsage": "serverAuth", "subjectKeyIdentifier": "hash",
                    "nameConstraints": "critical," + Self.permitted.map { "permitted;" + $0 }.joined(separator: ","),
                ]))
    }

    private func issue(for hosts: [String], by authority: Certificate) throws -> Certificate {
        let names = hosts.map { (IPv4Address($0) == nil ? "DNS:" : "IP:") + $0 }
        // A device's clock may be behind.
        let start = seconds - Self.day
        let contents = Certificate.Contents(
            name: "\(Product.name) hub", validity: start...start + Self.lifetime,
            extensions: [
                "basicConstraints": "critical,CA:FALSE", "keyUsage": "critical,digitalSignature",
                "extendedKeyUsage": "serverAuth", "subjectKeyIdentifier": "hash", "authorityKeyIdentifier": "keyid",
                "subjectAltName": names.joined(separator: ","),
            ])
        return try Certificate(contents, signedBy: authority)
    }

    private func read(_ name: String) throws -> Certificate {
        try Certificate(pem: OpenFile(path: "\(folder)/\(name)").read(at: 0, count: 64 << 10))
    }

    private func write(_ certificate: Certificate, to name: String) throws {
        mkdir(folder, 0o700)
        try PrivateFile.write(certificate.pem + certificate.keyPEM, to: "\(folder)/\(name)")
    }
}
