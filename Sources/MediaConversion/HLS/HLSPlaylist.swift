import HearthBase
import MediaModel

/// The texts of HLS (RFC 8216).
enum HLSPlaylist {
    struct Entry {
        let address: String
        let seconds: Double
    }

    /// - Parameters:
    ///   - firstNumber: Set for media without an end, of which only the latest segments are listed.
    ///   - start: The second at which the player is to begin.
    ///   - longest: The seconds of the longest segment so far, if that may have left the list.
    static func media(
        _ entries: [Entry], initialization: String? = nil, start: Double = 0, firstNumber: Int? = nil,
        hasEnded: Bool = true, longest: Double? = nil
    ) -> String {
        let longest = Int(clamping: (longest ?? entries.map(\.seconds).max() ?? 1).rounded(.up))
        var lines = ["#EXTM3U", "#EXT-X-VERSION:\(initialization == nil ? 3 : 6)", "#EXT-X-TARGETDURATION:\(longest)"]
        lines.append("#EXT-X-MEDIA-SEQUENCE:\(firstNumber ?? 0)")
        if firstNumber == nil { lines.append("#EXT-X-PLAYLIST-TYPE:VOD") }
        lines += startTag(start)
        if let initialization { lines.append("#EXT-X-MAP:URI=\"\(initialization)\"") }
        lines += entries.flatMap { ["#EXTINF:\(decimal($0.seconds)),", $0.address] }
        if hasEnded { lines.append("#EXT-X-ENDLIST") }
        return lines.joined(separator: "\n") + "\n"
    }

    /// A list of one variant, which is the only way to name subtitles.
    static func master(media: String, subtitles: String, labels: HLSServer.Subtitles, start: Double) -> String {
        let language = labels.language.map { "LANGUAGE=\"\($0.code)\"," } ?? ""
        let isShown = labels.areShown ? "YES" : "NO"
        let rendition =
            "#EXT-X-MEDIA:TYPE=SUBTITLES,GROUP-ID=\"text\",NAME=\"\(labels.language?.name ?? "Subtitles")\","
            + "\(language)DEFAULT=\(isShown),AUTOSELECT=\(isShown),URI=\"\(subtitles)\""
        let variant = ["#EXT-X-STREAM-INF:BANDWIDTH=8000000,SUBTITLES=\"text\"", media]
        return (["#EXTM3U"] + startTag(start) + [rendition] + variant).joined(separator: "\n") + "\n"
    }

    static func webVTT(_ cues: [SubtitleCue]) -> String {
        let ticks = Int(FFmpegCall.timestampOffset * 90_000)
        return "WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:\(ticks),LOCAL:00:00:00.000\n\n" + cues.map(\.webVTT).joined()
    }

    private static func startTag(_ start: Double) -> [String] {
        start > 0 ? ["#EXT-X-START:TIME-OFFSET=\(decimal(start)),PRECISE=YES"] : []
    }

    private static func decimal(_ seconds: Double) -> String {
        let milliseconds = max(0, Int(clamping: seconds * 1000))
        return "\(milliseconds / 1000)." + String(1000 + milliseconds % 1000).dropFirst()
    }
}
