import HearthBase
import MediaModel

/// An `m=` line of a session description, and its attributes.
struct MediaSection {
    static let playoutDelay = "http://www.webrtc.org/experiments/rtp-hdrext/playout-delay"
    static let transportSequence = "http://www.ietf.org/id/draft-holmer-rmcat-transport-wide-cc-extensions-01"

    var kind = ""
    var port = ""
    var transport = ""
    var formats: [String] = []
    var attributes: [(name: String, value: String)] = []

    /// The lines before the first section, and the sections.
    static func parse(_ text: String) throws -> (session: MediaSection, sections: [MediaSection]) {
        guard text.utf8.count <= 64 << 10 else { throw Failure(.limit, "A session description may be at most 64 KB.") }
        var all = [MediaSection()]
        for line in text.split(whereSeparator: \.isNewline).map(\.printable) {
            if line.hasPrefix("m=") {
                let words = line.dropFirst(2).split(separator: " ").prefix(131).map(String.init)
                guard words.count > 3 else { throw Failure(.invalid, "A media line of the description is cut short.") }
                all.append(
                    MediaSection(kind: words[0], port: words[1], transport: words[2], formats: Array(words[3...])))
            } else if line.hasPrefix("a=") {
                let (name, value) = line.dropFirst(2).split(once: ":") ?? (line.dropFirst(2), "")
                all[all.count - 1].attributes.append((name.trimmed, value.trimmed))
            }
        }
        return (all[0], Array(all.dropFirst()))
    }

    var isRejected: Bool { port == "0" && values("bundle-only").isEmpty }

    func values(_ name: String) -> [String] { attributes.filter { $0.name == name }.map(\.value) }

    /// What follows the payload type in attributes such as `a=fmtp:96 …`.
    func values(_ name: String, of type: UInt8) -> [String] {
        values(name).compactMap { $0.split(once: " ") }.filter { $0.before == "\(type)" || $0.before == "*" }
            .map(\.after.trimmed)
    }

    func parameter(_ name: String, of type: UInt8) -> String? {
        let pairs = values("fmtp", of: type).first?.lowercased().split(separator: ";").compactMap {
            $0.split(once: "=")
        }
        return pairs?.first { $0.before.trimmed == name }?.after.trimmed
    }

    var opusType: UInt8? { kind == "audio" ? payloadTypes(named: "opus/48000").first : nil }

    /// The payload types of a codec, in the order of the section's preference.
    func payloadTypes(of codec: VideoCodec) -> [UInt8] { kind == "video" ? payloadTypes(named: codec.rtpName) : [] }

    /// The number given to a header extension, if it fits the one-byte form.
    func extensionID(_ uri: String) -> UInt8? {
        let entry = values("extmap").lazy.compactMap { $0.split(once: " ") }.first { $0.after.trimmed == uri }
        return entry.flatMap { UInt8($0.before.prefix { $0 != "/" }) }.flatMap { (1...14).contains($0) ? $0 : nil }
    }

    /// Types 64 to 95 would be taken for RTCP, which shares the port (RFC 5761).
    private func payloadTypes(named name: String) -> [UInt8] {
        let named = values("rtpmap").compactMap { $0.split(once: " ") }
            .filter { $0.after.lowercased().hasPrefix(name.lowercased()) }.map { String($0.before) }
        return formats.filter(Set(named).contains).compactMap { UInt8($0) }.filter {
            $0 < 64 || (96..<128).contains($0)
        }
    }
}

extension VideoCodec {
    var rtpName: String { self == .h264 ? "H264/90000" : "VP8/90000" }
    var title: String { self == .h264 ? "H.264" : "VP8" }
}
