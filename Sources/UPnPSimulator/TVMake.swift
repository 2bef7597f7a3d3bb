import SimulatorSupport

/// Whose renderer the simulated TV plays at being: what that lists, and what it really decodes.
enum TVMake: String {
    case acme, samsung, lg, sony, panasonic, linn, kodi

    var manufacturer: String {
        switch self {
        case .acme: "Acme"
        case .samsung: "Samsung Electronics"
        case .lg: "LG Electronics"
        case .sony: "Sony Corporation"
        case .panasonic: "Panasonic"
        case .linn: "Linn Products Ltd"
        case .kodi: "Kodi Foundation"
        }
    }

    var listedTypes: [String] {
        let common = ["audio/mpeg", "audio/flac", "audio/wav"]
        let screen = ["video/mpeg", "image/jpeg"]
        return switch self {
        case .acme: common + screen
        case .samsung: common + ["audio/mp4", "video/mp4", "video/x-mkv", "image/jpeg", "image/png"]
        case .lg: common + screen + ["video/mp4", "video/x-matroska", "video/avi", "image/png"]
        case .sony: ["audio/mpeg", "audio/L16", "video/mp4"] + screen
        case .panasonic: common + ["video/x-matroska", "image/jpeg"]
        case .linn: common + ["audio/ogg", "audio/mp4", "audio/aiff"]
        case .kodi:
            common + screen + ["audio/ogg", "audio/mp4", "video/mp4", "video/x-matroska", "video/avi", "image/png"]
        }
    }

    /// Samsung plays HLS without listing it.
    func takes(_ mimeType: String) -> Bool {
        let type = String(mimeType.prefix { $0 != ";" })
        return listedTypes.contains(type) || self == .samsung && type == "application/vnd.apple.mpegurl"
    }

    var decoder: Decoder {
        switch self {
        case .acme, .kodi: Decoder()
        case .linn: Decoder(takes: { $0.codec != "opus" && ($0.channels ?? 0) <= 2 })
        case .samsung, .lg, .sony, .panasonic:
            Decoder(demandsRanges: { self == .samsung && $0 == "video/mp4" }) { stream in
                if stream.codec == "h264" { return stream.isPlain8Bit && !stream.isPastFullHD }
                return stream.codec != "truehd" && (stream.codec != "dts" || self == .panasonic)
            }
        }
    }
}
