import HearthBase
import HearthNet
import MediaModel

/// What this side agrees to, given an offer: one video and one sound stream at most, all in one direction.
struct SessionAnswer {
    enum Direction { case sending, receiving }

    /// What this side has to send, or takes.
    struct Terms {
        let direction: Direction
        /// Best first. Empty for sound alone.
        var codecs: [VideoCodec]
        var wantsAudio = true
        /// The start of the H.264 `profile-level-id` to choose where the offer has several.
        var profile = "42e0"
    }

    private(set) var video: AgreedTrack?
    private(set) var audio: AgreedTrack?
    private(set) var text = ""
    let theirs: SessionDescription.Credentials
    let beginsDTLS: Bool

    private let terms: Terms
    private let candidate: Endpoint
    /// What an ICE fragment must repeat of the answer.
    private var outline: [String] = []

    init(to offer: SessionDescription, credentials: SessionDescription.Credentials, candidate: Endpoint, terms: Terms)
        throws
    {
        self.terms = terms
        self.candidate = candidate
        let choices = try Self.choose(from: offer, terms: terms)
        let first = offer.sections[choices.keys.min() ?? 0]
        theirs = try offer.credentials(of: first)
        beginsDTLS = offer.isPassive(in: first)

        let mids = offer.sections.enumerated().map { $1.values("mid").first ?? "\($0)" }
        let group =
            offer.isBundled ? ["a=group:BUNDLE " + choices.keys.sorted().map { mids[$0] }.joined(separator: " ")] : []
        let opening = ["a=ice-lite", "a=ice-options:trickle ice2"] + group
        var lines = opening
        for (index, section) in offer.sections.enumerated() {
            let mid = "a=mid:\(mids[index])"
            guard let (track, isUsed) = choices[index] else {
                lines += ["m=\(section.kind) 0 \(section.transport) \(section.formats[0])", "c=IN IP4 0.0.0.0", mid]
                continue
            }
            let media = "m=\(section.kind) \(candidate.port) \(section.transport) \(track.payloadType)"
            if outline.isEmpty { outline = opening + [media, mid] }
            lines += [media, "c=IN IP4 \(candidate.address)", mid, "a=rtcp-mux"]
            lines += [beginsDTLS ? "a=setup:active" : "a=setup:passive"] + credentials.lines + candidateLines
            lines += formatLines(track, offered: section)
            lines += isUsed ? directionLines(track, kind: section.kind) : ["a=inactive"]
            if isUsed, track.codec != nil { video = track } else if isUsed { audio = track }
        }
        text = SessionDescription.text(lines)
    }

    /// The answer to an ICE restart.
    func fragment(with credentials: SessionDescription.Credentials) -> String {
        (outline + credentials.iceLines + candidateLines + [""]).joined(separator: "\r\n")
    }

    /// The sections to accept, by their place. One that is not used stays in the bundle, whose transport may be its own.
    private static func choose(from offer: SessionDescription, terms: Terms) throws -> [Int: (
        AgreedTrack, isUsed: Bool
    )] {
        let fitting = ["sendrecv", terms.direction == .sending ? "recvonly" : "sendonly"]
        let mainKind = terms.codecs.isEmpty ? "audio" : "video"
        var choices: [Int: (AgreedTrack, isUsed: Bool)] = [:]
        var usedKinds: Set<String> = []
        for (index, section) in offer.sections.enumerated() where !section.isRejected {
            guard let track = track(in: section, terms: terms) else { continue }
            let isWanted = section.kind == mainKind || (section.kind == "audio" && terms.wantsAudio && offer.isBundled)
            let fits = isWanted && fitting.contains(offer.direction(of: section))
            let isUsed = fits && usedKinds.insert(section.kind).inserted
            if fits, !isUsed, terms.direction == .receiving {
                throw Failure(.unsupported, "A screen has one picture and one sound track at most.")
            }
            if isUsed || offer.isBundled { choices[index] = (track, isUsed) }
        }
        guard usedKinds.contains(mainKind) else {
            let media =
                terms.codecs.isEmpty ? "Opus sound" : terms.codecs.map(\.title).joined(separator: " or ") + " video"
            throw terms.direction == .sending
                ? Failure(.unsupported, "The viewer does not offer to receive \(media).", hint: "Try another browser.")
                : Failure(
                    .unsupported, "The sender does not offer to send \(media).", hint: "Choose another codec there.")
        }
        return choices
    }

    private static func track(in section: MediaSection, terms: Terms) -> AgreedTrack? {
        if let type = section.opusType { return AgreedTrack(payloadType: type, codec: nil, in: section) }
        for codec in terms.codecs.isEmpty ? VideoCodec.allCases : terms.codecs {
            let types = section.payloadTypes(of: codec)
            guard let type = codec == .h264 ? bestH264(of: types, in: section, terms: terms) : types.first else {
                continue
            }
            return AgreedTrack(payloadType: type, codec: codec, in: section)
        }
        return nil
    }

    /// Sending needs packetization mode 1. A receiver reads mode 0 as well, which is a part of it.
    private static func bestH264(of types: [UInt8], in section: MediaSection, terms: Terms) -> UInt8? {
        func having(mode: String) -> [UInt8] {
            types.filter { section.parameter("packetization-mode", of: $0) ?? "0" == mode }
        }
        let usable = having(mode: "1")
        let best = usable.first { section.parameter("profile-level-id", of: $0)?.hasPrefix(terms.profile) == true }
        return best ?? usable.first ?? (terms.direction == .receiving ? having(mode: "0").first : nil)
    }

    private var candidateLines: [String] {
        ["a=candidate:1 1 udp 2130706431 \(candidate.address) \(candidate.port) typ host", "a=end-of-candidates"]
    }

    private func formatLines(_ track: AgreedTrack, offered: MediaSection) -> [String] {
        let type = track.payloadType
        let isSending = terms.direction == .sending
        var feedback: [String] = []
        var extensions: [(id: UInt8?, uri: String)] = []
        var lines = ["a=rtpmap:\(type) \(track.codec?.rtpName ?? "opus/48000/2")"]
        if track.codec == nil {
            lines.append("a=fmtp:\(type) minptime=10;stereo=1;sprop-stereo=1")
        } else {
            if let parameters = parameters(of: type, in: offered) { lines.append("a=fmtp:\(type) \(parameters)") }
            let known = ["nack", "nack pli", isSending ? "ccm fir" : "goog-remb"]
            feedback = known.filter(offered.values("rtcp-fb", of: type).contains)
            // Chromium does not offer this, yet only with it learns the round trip by which it times its repairs.
            if isSending { feedback.append("rrtr") }
            if isSending { extensions.append((track.playoutDelayID, MediaSection.playoutDelay)) }
        }
        if track.transportSequenceID != nil, track.codec != nil || !isSending {
            feedback.append("transport-cc")
            extensions.append((track.transportSequenceID, MediaSection.transportSequence))
        }
        return lines + feedback.map { "a=rtcp-fb:\(type) \($0)" }
            + extensions.compactMap { id, uri in id.map { "a=extmap:\($0) \(uri)" } }
    }

    /// Browsers offer H.264 at level 3.1, which is 720p. Where they allow it, the answer takes 5.2 (RFC 6184, 8.2.2).
    private func parameters(of type: UInt8, in offered: MediaSection) -> String? {
        guard terms.direction == .receiving, offered.parameter("level-asymmetry-allowed", of: type) == "1",
            let profile = offered.parameter("profile-level-id", of: type)?.prefix(4)
        else { return offered.values("fmtp", of: type).first?.nonEmpty }
        let mode = offered.parameter("packetization-mode", of: type) ?? "0"
        return "level-asymmetry-allowed=1;packetization-mode=\(mode);profile-level-id=\(profile)34"
    }

    /// Tracks of one stream are kept in step by the browser.
    private func directionLines(_ track: AgreedTrack, kind: String) -> [String] {
        guard terms.direction == .sending else { return ["a=recvonly"] }
        return [
            "a=sendonly", "a=msid:hearthcast \(kind)", "a=ssrc:\(track.source) cname:\(ControlPacket.canonicalName)",
        ]
    }
}
