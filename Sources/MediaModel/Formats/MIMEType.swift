import HearthBase

/// Compares MIME types, which devices spell in many ways.
package enum MIMEType {
    package static let hls = "application/vnd.apple.mpegurl"
    package static let dash = "application/dash+xml"
    /// A session description. An address of this type is a WHEP endpoint.
    package static let sdp = "application/sdp"

    package static func isAdaptiveList(_ mimeType: String) -> Bool { [hls, dash].contains(canonical(mimeType)) }

    /// One spelling for each format, in lower case and without parameters, for comparing MIME types.
    package static func canonical(_ mimeType: String) -> String {
        let bare = String(mimeType.prefix { $0 != ";" }).trimmed.lowercased()
        return aliases[bare] ?? bare
    }

    /// How a player that lists `offered` spells a MIME type, or nil if it does not take that type.
    package static func spelling(of mimeType: String, among offered: [String]) -> String? {
        let wanted = canonical(mimeType)
        let same = offered.filter { canonical($0) == wanted }
        if let exact = same.first(where: { $0.equalsIgnoringCase(mimeType) }) { return exact }
        // Parameters, such as the rate of raw sound, describe the resource and must not be swapped for others.
        if let alias = same.first { return alias.contains(";") || mimeType.contains(";") ? mimeType : alias }
        let family = wanted.prefix { $0 != "/" } + "/*"
        return offered.contains { $0 == "*" || $0 == "*/*" || $0.lowercased() == family } ? mimeType : nil
    }

    private static let aliases = [
        "audio/x-flac": "audio/flac", "audio/x-wav": "audio/wav", "audio/wave": "audio/wav",
        "audio/vnd.wave": "audio/wav", "audio/mp3": "audio/mpeg", "audio/x-mp3": "audio/mpeg",
        "audio/x-mpeg": "audio/mpeg", "audio/mpeg3": "audio/mpeg", "audio/x-m4a": "audio/mp4", "audio/m4a": "audio/mp4",
        "audio/x-aac": "audio/aac", "audio/aacp": "audio/aac", "audio/vnd.dlna.adts": "audio/aac",
        "audio/x-aiff": "audio/aiff", "audio/x-ogg": "audio/ogg", "application/ogg": "audio/ogg",
        "audio/wma": "audio/x-ms-wma", "video/avi": "video/x-msvideo", "video/msvideo": "video/x-msvideo",
        "video/x-avi": "video/x-msvideo", "video/x-mkv": "video/x-matroska", "video/mkv": "video/x-matroska",
        "video/matroska": "video/x-matroska", "video/vnd.dlna.mpeg-tts": "video/mp2t", "video/mpegts": "video/mp2t",
        "video/x-m4v": "video/mp4", "image/jpg": "image/jpeg", "application/x-mpegurl": hls,
    ]
}
