/// A URL for a Roku to fetch and play, with the labels to show.
package struct RokuMedia: Equatable, Sendable {
    /// The app that does the playing.
    package enum Receiver: Equatable, Sendable {
        case mediaAssistant(app: String)
        /// "Play on Roku", which system 11.5 closed to third parties.
        case builtIn

        package static let mediaAssistantID = "782875"
        package static let builtInID = "15985"

        package var app: String { if case .mediaAssistant(let app) = self { app } else { Self.builtInID } }

        /// `has-play-on-roku` is not consulted: systems that refuse still report it.
        package init?(apps: [RokuApp], system: RokuDeviceInfo) {
            let sideloaded = apps.first { $0.id == "dev" && $0.name.lowercased().hasPrefix("media assistant") }
            if let app = apps.first(where: { $0.id == Self.mediaAssistantID }) ?? sideloaded {
                self = .mediaAssistant(app: app.id)
            } else if system.isOlder(than: [11, 5]) {
                self = .builtIn
            } else {
                return nil
            }
        }
    }

    package var url: String
    package var mimeType: String
    package var title: String?
    package var artist: String?
    package var album: String?
    package var artwork: String?
    /// An HLS list's type does not tell.
    package var isSoundOnly: Bool
    package var isLive = false

    package init(url: String, mimeType: String, title: String? = nil) {
        self.url = url
        self.mimeType = mimeType
        self.title = title
        isSoundOnly = mimeType.hasPrefix("audio/")
    }

    /// The MIME types that a Roku plays, and its own name for each.
    package static let formats: KeyValuePairs<String, String> = [
        "video/mp4": "mp4", "video/quicktime": "mp4", "video/x-m4v": "mp4", "video/x-matroska": "mkv",
        "application/vnd.apple.mpegurl": "hls", "application/x-mpegurl": "hls", "application/dash+xml": "dash",
        "application/vnd.ms-sstr+xml": "ism", "audio/mpeg": "mp3", "audio/mp4": "m4a", "audio/x-m4a": "m4a",
        "audio/aac": "aac", "audio/flac": "flac", "audio/x-flac": "flac", "audio/x-matroska": "mka",
        "audio/x-ms-wma": "wma", "audio/wav": "wav", "audio/x-wav": "wav",
    ]

    /// - Parameter isInFront: Whether the receiver is running, with no screensaver over it.
    package func request(for receiver: Receiver, isInFront: Bool = false) -> ECPRequest {
        switch receiver {
        case .mediaAssistant(let app) where isInFront: .input(app: app, parameters: parameters)
        case .mediaAssistant(let app): .launch(app: app, parameters: parameters)
        case .builtIn: .input(app: Receiver.builtInID, parameters: parameters)
        }
    }

    /// Media Assistant's queue holds one track.
    package func request(enqueuingIn app: String) -> ECPRequest {
        .input(app: app, parameters: parameters.merging(["enqueue": "true"]) { $1 })
    }

    private var parameters: [String: String] {
        let format = Self.formats.first { $0.key == mimeType.lowercased() }?.value
        let video = ["t": "v", "u": url, "videoName": title, "videoFormat": format, "k": artwork]
        // Receivers disagree about the cover's name, so it goes under both.
        let audio = [
            "t": "a", "u": url, "songName": title, "songFormat": format, "artistName": artist, "albumName": album,
            "albumArt": artwork, "albumArtUrl": artwork, "isLive": isLive ? "true" : nil,
        ]
        return (isSoundOnly ? audio : video).compactMapValues { $0 }
    }
}
