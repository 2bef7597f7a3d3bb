import HearthNet

/// How a resource is fetched and what it holds: `http-get:*:audio/mpeg:DLNA.ORG_PN=MP3`.
package struct ProtocolInfo: Hashable, Sendable, Codable, CustomStringConvertible {
    package var transport: String
    package var network: String
    package var mimeType: String
    package var details: String

    package init(mimeType: String, features: DLNAFeatures? = nil) {
        (transport, network, self.mimeType, details) = ("http-get", "*", mimeType, features?.description ?? "*")
    }

    /// Missing and empty fields are wildcards.
    package init(parsing text: String) {
        let fields = text.split(separator: ":", maxSplits: 3, omittingEmptySubsequences: false).map {
            String($0).trimmed
        }
        func field(_ index: Int) -> String { index < fields.count && !fields[index].isEmpty ? fields[index] : "*" }
        (transport, network, mimeType, details) = (field(0), field(1), field(2), field(3))
    }

    /// Reads a Source or Sink list. Empty entries and fragments are dropped, not taken for wildcards.
    package static func list(_ text: String) -> [ProtocolInfo] {
        text.split(separator: ",").filter { $0.utf8.count(where: { $0 == UInt8(ascii: ":") }) >= 2 }
            .map { ProtocolInfo(parsing: String($0)) }
    }

    package var description: String { [transport, network, mimeType, details].joined(separator: ":") }

    package var features: DLNAFeatures { DLNAFeatures(parsing: details) }

    package var isHTTP: Bool { transport == "*" || transport.equalsIgnoringCase("http-get") }

    /// One spelling for each format, in lower case and without parameters, for comparing MIME types.
    package static func canonical(_ mimeType: String) -> String {
        let bare = String(mimeType.prefix { $0 != ";" }).trimmed.lowercased()
        return aliases[bare] ?? bare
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
        "video/x-m4v": "video/mp4", "image/jpg": "image/jpeg",
    ]
}

extension [ProtocolInfo] {
    /// How a renderer with this Sink list spells a MIME type, or nil if it does not take that type over HTTP.
    package func spelling(of mimeType: String) -> String? {
        let wanted = ProtocolInfo.canonical(mimeType)
        let offered = filter(\.isHTTP).map(\.mimeType)
        let same = offered.filter { ProtocolInfo.canonical($0) == wanted }
        if let exact = same.first(where: { $0.equalsIgnoringCase(mimeType) }) { return exact }
        // Parameters, such as the rate of raw sound, describe the resource and must not be swapped for others.
        if let alias = same.first { return alias.contains(";") || mimeType.contains(";") ? mimeType : alias }
        let family = wanted.prefix { $0 != "/" } + "/*"
        return offered.contains { $0 == "*" || $0 == "*/*" || $0.lowercased() == family } ? mimeType : nil
    }
}
