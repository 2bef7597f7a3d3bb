import HearthBase
import HearthNet

/// The parts of an SDP offer or answer (RFC 8866) that one bundled WebRTC transport needs.
struct SessionDescription {
    /// An `m=` line and its attributes.
    struct Section {
        let kind: String
        let transport: String
        let formats: [String]
        var attributes: [(name: String, value: String)] = []

        func values(_ name: String) -> [String] { attributes.filter { $0.name == name }.map(\.value) }

        /// What follows the payload type in an attribute such as `a=fmtp:96 …`.
        func value(_ name: String, of format: String) -> String? {
            values(name).lazy.compactMap { $0.split(once: " ") }.first { $0.before == format }.map { String($0.after) }
        }

        /// The payload type of Opus, or of the H.264 that suits best: packetization mode 1, and `profile` if offered.
        func payloadType(preferring profile: String = "42e0") -> UInt8? {
            let usable = formats.filter { format in
                let codec = value("rtpmap", of: format)?.lowercased() ?? ""
                return kind == "audio"
                    ? codec.hasPrefix("opus/48000")
                    : codec == "h264/90000" && parameter("packetization-mode", of: format) == "1"
            }
            let best = usable.first { parameter("profile-level-id", of: $0)?.hasPrefix(profile) == true }
            return (best ?? usable.first).flatMap { UInt8($0) }.flatMap { $0 < 128 ? $0 : nil }
        }

        /// The number given to a header extension, if it fits the one-byte form.
        func extensionID(_ uri: String) -> UInt8? {
            let entry = values("extmap").lazy.compactMap { $0.split(once: " ") }.first { $0.after == uri }
            return entry.flatMap { UInt8($0.before) }.flatMap { (1...14).contains($0) ? $0 : nil }
        }

        private func parameter(_ name: String, of format: String) -> String? {
            value("fmtp", of: format)?.lowercased().split(separator: ";").lazy.compactMap { $0.split(once: "=") }
                .first { $0.before.trimmed == name }?.after.trimmed
        }
    }

    /// How one side proves itself to the other.
    struct Credentials: Equatable {
        var user = [UInt8].random(count: 4).hex
        var password = [UInt8].random(count: 16).hex
        /// The SHA-256 of its certificate.
        let fingerprint: [UInt8]

        var lines: [String] {
            let digest = fingerprint.map { [$0].hex.uppercased() }.joined(separator: ":")
            return ["a=ice-ufrag:\(user)", "a=ice-pwd:\(password)", "a=fingerprint:sha-256 \(digest)"]
        }
    }

    static let playoutDelay = "http://www.webrtc.org/experiments/rtp-hdrext/playout-delay"

    let sections: [Section]
    let credentials: Credentials
    /// The first IPv4 UDP candidate. A browser's are usually `.local` names, which are not needed.
    let candidate: Endpoint?

    init(_ text: String) throws {
        guard text.utf8.count <= 64 << 10 else { throw Failure(.limit, "A session description may be at most 64 KB.") }
        var all = [Section(kind: "", transport: "", formats: [])]
        for line in text.split(whereSeparator: \.isNewline).map(\.printable) {
            if line.hasPrefix("m="), case let words = line.dropFirst(2).split(separator: " "), words.count > 3 {
                all.append(
                    Section(
                        kind: "\(words[0])", transport: "\(words[2])", formats: words[3...].prefix(128).map(String.init)
                    ))
            } else if line.hasPrefix("a=") {
                let (name, value) = line.dropFirst(2).split(once: ":") ?? (line.dropFirst(2), "")
                all[all.count - 1].attributes.append((String(name), value.trimmed))
            }
        }
        func values(_ name: String) -> [String] { all.flatMap { $0.values(name) } }
        let digest = values("fingerprint").first { $0.lowercased().hasPrefix("sha-256 ") }?.dropFirst(8)
        guard let user = values("ice-ufrag").first, let password = values("ice-pwd").first,
            (2...17).contains(all.count),
            let fingerprint = digest?.split(separator: ":").compactMap({ UInt8($0, radix: 16) }),
            fingerprint.count == 32
        else {
            throw Failure(
                .invalid, "That is no WebRTC session description.",
                hint: "It needs 1 to 16 media sections, ICE credentials and a SHA-256 fingerprint.")
        }
        sections = Array(all.dropFirst())
        credentials = Credentials(user: user, password: password, fingerprint: fingerprint)
        candidate = values("candidate").lazy.compactMap(Self.endpoint(ofCandidate:)).first
    }

    private static func endpoint(ofCandidate text: String) -> Endpoint? {
        let words = text.split(separator: " ")
        guard words.count > 5, words[2].lowercased() == "udp", let address = IPv4Address(String(words[4])),
            let port = UInt16(words[5])
        else { return nil }
        return Endpoint(address, port: port)
    }

    /// A whole description from the lines that follow its fixed opening.
    static func text(_ lines: [String]) -> String {
        (["v=0", "o=- \(UInt32.random(in: 1 ... .max)) 1 IN IP4 0.0.0.0", "s=-", "t=0 0"] + lines + [""])
            .joined(separator: "\r\n")
    }
}
