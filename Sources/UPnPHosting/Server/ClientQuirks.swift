import HearthBase
import HearthNet
import HearthStore
import MediaLibrary
import UPnPKit

/// What one make of client needs from a media server beyond the standard. Each was read from other servers' source.
struct ClientQuirks: Sendable {
    enum BookmarkUnit: Int {
        case seconds = 1
        case milliseconds = 1_000
    }

    /// Its row in the table, from 1; 0 for a client that needs nothing.
    private(set) var number = 0
    /// Its own spellings of MIME types.
    var mimeTypes: [String: String] = [:]
    /// Container ids that it takes for granted.
    var aliases: [String: LibraryView] = [:]
    var tailor: (@Sendable (inout HostedDevice.Details) -> Void)?
    /// Set if it reads resume points from `sec:dcmInfo`.
    var bookmarkUnit: BookmarkUnit?
    /// It asks for the wrong transfer mode and must be served anyway.
    var ignoresTransferMode = false
    /// It looks for subtitles only if the title has a dot.
    var needsDotForSubtitles = false
    /// It plays a transport stream only if one of these profiles is offered.
    var transportStreamProfiles: [String] = []
    var needsASCII = false

    private static let samsung = ClientQuirks(
        mimeTypes: ["video/x-matroska": "video/x-mkv", "text/srt": "smi/caption"], ignoresTransferMode: true)

    private static func samsungTV(_ unit: BookmarkUnit) -> ClientQuirks {
        var quirks = samsung
        quirks.aliases = ["A": .music, "V": .videos, "I": .photos]
        quirks.bookmarkUnit = unit
        quirks.tailor = { details in
            let features = "smi,DCM10,getMediaInfo.sec,getCaptionInfo.sec"
            details.extras += [("sec:ProductCap", features), ("sec:X_ProductCap", features)]
        }
        return quirks
    }

    private static let xbox = ClientQuirks(
        mimeTypes: ["video/x-msvideo": "video/avi"],
        aliases: [
            "1": .music, "4": .tracks, "5": .genres, "6": .artists, "7": .albums, "F": .playlists,
            "2": .videos, "8": .videos, "15": .videos, "3": .photos, "B": .allPhotos, "16": .photos,
        ],
        tailor: {
            $0.name = $0.name + ": 1"
            $0.modelName = "Windows Media Connect"
            $0.modelNumber = "1"
        })

    /// The first row with all of its marks in the User-Agent or X-AV-Client-Info applies.
    private static let table: [(marks: [String], quirks: ClientQuirks)] = {
        let kodi = ClientQuirks(mimeTypes: ["video/x-msvideo": "video/avi", "audio/mp4": "audio/aac"])
        let lg = ClientQuirks(
            mimeTypes: ["video/x-msvideo": "video/avi", "audio/x-flac": "audio/flac"], needsDotForSubtitles: true)
        let bravia = ClientQuirks(transportStreamProfiles: [
            "AVC_TS_HD_50_AC3_ISO", "AVC_TS_HD_60_AC3_ISO", "AVC_TS_HD_EU_ISO", "MPEG_TS_SD_EU_ISO",
            "MPEG_TS_SD_NA_ISO",
        ])
        return [
            (["SEC_HHP_BD"], samsung), (["SEC_HHP_[PC]"], samsung),
            (["SEC_HHP", "Samsung Q"], samsungTV(.milliseconds)), (["SEC_HHP", "QN"], samsungTV(.milliseconds)),
            (["SEC_HHP"], samsungTV(.seconds)),
            (["LGE_DLNA_SDK"], lg), (["BRAVIA"], bravia), (["Kodi"], kodi), (["Platinum"], kodi), (["Xbox/"], xbox),
            (["KnOS/3.2"], ClientQuirks(needsASCII: true)),
        ]
    }()

    func mimeType(_ standard: String) -> String { mimeTypes[standard] ?? standard }

    var subtitleType: String { mimeTypes["text/srt"] ?? "text/srt; charset=utf-8" }

    /// A name or title in characters that the client can show.
    func text(_ text: String) -> String {
        guard needsASCII else { return text }
        return text.map { character in
            let plain = character.isUppercase ? String(character).folded.uppercased() : String(character).folded
            return plain.allSatisfy(\.isASCII) ? plain : "?"
        }.joined()
    }
}

extension ClientQuirks {
    init(for request: HTTPRequest) {
        let identity = ["User-Agent", "X-AV-Client-Info"].compactMap { request.headers[$0] }.joined(separator: " ")
        let row = Array(identity.utf8).withUnsafeBytes { text in
            Self.table.firstIndex { $0.marks.allSatisfy { text.offset(after: $0) != nil } }
        }
        self = row.map { Self.table[$0].quirks } ?? ClientQuirks()
        number = row.map { $0 + 1 } ?? 0
    }
}
