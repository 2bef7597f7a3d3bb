import HearthBase
import HearthNet

/// The parts of an SDP offer or answer (RFC 8866) that one bundled WebRTC transport needs.
struct SessionDescription {
    /// How one side proves itself to the other.
    struct Credentials: Equatable {
        var user = [UInt8].random(count: 4).hex
        var password = [UInt8].random(count: 16).hex
        /// The SHA-256 of its certificate.
        let fingerprint: [UInt8]

        var iceLines: [String] { ["a=ice-ufrag:\(user)", "a=ice-pwd:\(password)"] }
        var lines: [String] {
            iceLines + ["a=fingerprint:sha-256 " + fingerprint.fingerprintText]
        }
    }

    /// The lines before the first section.
    private let session: MediaSection
    let sections: [MediaSection]

    init(_ text: String) throws {
        (session, sections) = try MediaSection.parse(text)
        guard (1...16).contains(sections.count) else { throw Self.malformed }
        _ = try credentials(of: sections[0])
    }

    /// Whether its sections may share one transport (RFC 9143).
    var isBundled: Bool { session.values("group").contains { $0.hasPrefix("BUNDLE") } }

    /// The IPv4 UDP candidates. A browser's are usually `.local` names, which are not needed.
    var candidates: [Endpoint] {
        sections.flatMap { $0.values("candidate") }.compactMap { text in
            let words = text.split(separator: " ")
            guard words.count > 5, words[1] == "1", words[2].lowercased() == "udp",
                let address = IPv4Address(String(words[4])), let port = UInt16(words[5])
            else { return nil }
            return Endpoint(address, port: port)
        }
    }

    /// Those of the transport that a section uses.
    func credentials(of section: MediaSection) throws -> Credentials {
        let digest = values("fingerprint", for: section).first { $0.lowercased().hasPrefix("sha-256 ") }?.dropFirst(8)
        guard let user = values("ice-ufrag", for: section).first?.nonEmpty,
            let password = values("ice-pwd", for: section).first?.nonEmpty,
            let fingerprint = digest?.split(separator: ":").compactMap({ UInt8($0, radix: 16) }),
            fingerprint.count == 32
        else { throw Self.malformed }
        return Credentials(user: user, password: password, fingerprint: fingerprint)
    }

    /// Whether its maker waits for the other side to begin DTLS (RFC 8842).
    func isPassive(in section: MediaSection) -> Bool { values("setup", for: section).first == "passive" }

    /// `sendrecv`, `sendonly`, `recvonly` or `inactive`.
    func direction(of section: MediaSection) -> String {
        let names = (section.attributes + session.attributes).map(\.name)
        return names.first(where: ["sendrecv", "sendonly", "recvonly", "inactive"].contains) ?? "sendrecv"
    }

    /// A transport's attribute may stand in its section, before all sections, or in another section of the bundle.
    private func values(_ name: String, for section: MediaSection) -> [String] {
        ([section, session] + sections).flatMap { $0.values(name) }
    }

    private static let malformed = Failure(
        .invalid, "That is no WebRTC session description.",
        hint: "It needs 1 to 16 media sections, ICE credentials and a SHA-256 fingerprint.")

    /// A whole description from the lines that follow its fixed opening.
    static func text(_ lines: [String]) -> String {
        (["v=0", "o=- \(UInt32.random(in: 1 ... .max)) 1 IN IP4 0.0.0.0", "s=-", "t=0 0"] + lines + [""])
            .joined(separator: "\r\n")
    }
}

/// What a peer sends to add candidates or to restart ICE (RFC 8840). A lite agent needs none of the candidates.
struct ICEFragment {
    let credentials: (user: String, password: String)?

    init(_ text: String) throws {
        let (session, sections) = try MediaSection.parse(text)
        func value(_ name: String) -> String? { (sections + [session]).lazy.flatMap { $0.values(name) }.first }
        if let user = value("ice-ufrag")?.nonEmpty, let password = value("ice-pwd")?.nonEmpty {
            credentials = (user, password)
        } else if value("ice-ufrag") ?? value("ice-pwd") == nil, value("candidate") ?? value("end-of-candidates") != nil
        {
            credentials = nil
        } else {
            throw Failure(.invalid, "That is no ICE fragment.", hint: "It needs candidates, or both ICE credentials.")
        }
    }
}
