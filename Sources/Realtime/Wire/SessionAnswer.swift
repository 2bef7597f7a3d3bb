import HearthBase
import HearthNet

/// What a sender agrees to, given a receiver's offer: one video and one sound stream at most.
struct SessionAnswer {
    struct Track {
        let payloadType: UInt8
        let source = UInt32.random(in: 1 ... .max)
        let playoutDelayID: UInt8?
    }

    private(set) var video: Track?
    private(set) var audio: Track?
    private(set) var text = ""

    /// - Parameter profile: The start of the H.264 `profile-level-id` to choose where the offer has several.
    init(
        to offer: SessionDescription, credentials: SessionDescription.Credentials, candidate: Endpoint,
        sendsVideo: Bool, sendsAudio: Bool, profile: String
    ) throws {
        var lines = [String]()
        var bundle = [String]()
        for (index, section) in offer.sections.enumerated() {
            let mid = section.values("mid").first ?? "\(index)"
            guard ["video", "audio"].contains(section.kind), let type = section.payloadType(preferring: profile) else {
                lines += [
                    "m=\(section.kind) 0 \(section.transport) \(section.formats[0])", "c=IN IP4 0.0.0.0",
                    "a=mid:\(mid)",
                ]
                continue
            }
            let track = Track(payloadType: type, playoutDelayID: section.extensionID(SessionDescription.playoutDelay))
            let isVideo = section.kind == "video"
            let isWanted = section.values("sendonly").isEmpty && section.values("inactive").isEmpty
            let isSent = isWanted && (isVideo ? sendsVideo && video == nil : sendsAudio && audio == nil)
            if isSent, isVideo { video = track } else if isSent { audio = track }
            bundle.append(mid)
            lines += [
                "m=\(section.kind) \(candidate.port) \(section.transport) \(type)", "c=IN IP4 \(candidate.address)",
            ]
            lines += ["a=mid:\(mid)", "a=rtcp-mux", "a=setup:passive"] + credentials.lines
            lines += [
                "a=candidate:1 1 udp 2130706431 \(candidate.address) \(candidate.port) typ host", "a=end-of-candidates",
            ]
            lines += isVideo ? Self.videoLines(track, offered: section) : Self.audioLines(track)
            lines += isSent ? Self.sendingLines(track, kind: section.kind) : ["a=inactive"]
        }
        guard (sendsVideo ? video : audio) != nil else {
            let codec = sendsVideo ? "H.264 video" : "Opus sound"
            throw Failure(.unsupported, "The viewer does not offer to receive \(codec).", hint: "Try another browser.")
        }
        text = SessionDescription.text(["a=ice-lite", "a=group:BUNDLE \(bundle.joined(separator: " "))"] + lines)
    }

    private static func videoLines(_ track: Track, offered: SessionDescription.Section) -> [String] {
        let type = track.payloadType
        return ["a=rtpmap:\(type) H264/90000", "a=fmtp:\(type) \(offered.value("fmtp", of: "\(type)") ?? "")"]
            + ["nack", "nack pli", "ccm fir", "rrtr"].map { "a=rtcp-fb:\(type) \($0)" }
            + (track.playoutDelayID.map { ["a=extmap:\($0) \(SessionDescription.playoutDelay)"] } ?? [])
    }

    private static func audioLines(_ track: Track) -> [String] {
        [
            "a=rtpmap:\(track.payloadType) opus/48000/2",
            "a=fmtp:\(track.payloadType) minptime=10;stereo=1;sprop-stereo=1",
        ]
    }

    /// Tracks of one stream are kept in step by the browser.
    private static func sendingLines(_ track: Track, kind: String) -> [String] {
        ["a=sendonly", "a=msid:hearthcast \(kind)", "a=ssrc:\(track.source) cname:hearthcast"]
    }
}
