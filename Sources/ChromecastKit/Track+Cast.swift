import HearthBase
import MediaModel

/// A track as the `media` of Cast's messages.
extension Track {
    private enum MetadataType: Int {
        case generic = 0
        case music = 3
        case photo = 4
    }

    /// Its address is whatever the app calls it by, which for many is no URL.
    init?(castMedia media: JSON) {
        guard let id = media["contentId"]?.string ?? media["contentUrl"]?.string else { return nil }
        let metadata = media["metadata"]
        let mimeType = media["contentType"]?.line
        let isMusic = metadata?["metadataType"]?.integer == MetadataType.music.rawValue
        var kind = mimeType.flatMap(MediaKind.init(mimeType:)) ?? (isMusic ? .audio : .video)
        if kind == .audio, media["streamType"]?.string == "LIVE" { kind = .radio }
        self.init(url: id, kind: kind, title: metadata?["title"]?.line, mimeType: mimeType)
        artist = metadata?["artist"]?.line ?? metadata?["seriesTitle"]?.line ?? metadata?["subtitle"]?.line
        album = metadata?["albumName"]?.line
        artwork = metadata?["images"]?.items.first?["url"]?.string
        duration = Quantity.seconds.checked(media["duration"]?.number).flatMap { $0 > 0 ? $0 : nil }
    }

    var castMedia: JSON {
        let isLive = kind == .radio || kind == .video && duration == nil && MIMEType.isAdaptiveList(contentType)
        let segments: JSON? = hasMP4Segments == true ? "fmp4" : nil
        return JSON(members: [
            "contentId": .string(url), "contentType": .string(contentType),
            "streamType": kind == .image ? "NONE" : isLive ? "LIVE" : "BUFFERED",
            "duration": duration.map(JSON.number), "metadata": castMetadata, "tracks": castTracks,
            "hlsSegmentFormat": segments, "hlsVideoSegmentFormat": segments,
        ])
    }

    /// The ids that `castMedia` gives to the subtitles that are to be shown.
    var activeTrackIDs: JSON {
        .array(subtitleOptions?.firstIndex { $0.url == subtitles }.map { [JSON($0 + 1)] } ?? [])
    }

    private var contentType: String {
        mimeType ?? [.video: "video/mp4", .image: "image/jpeg"][kind] ?? "audio/mpeg"
    }

    private var castMetadata: JSON {
        let type: MetadataType = [.video: .generic, .image: .photo][kind] ?? .music
        return JSON(members: [
            "metadataType": JSON(type.rawValue), "title": title.map(Self.shortened),
            type == .music ? "artist" : "subtitle": artist.map(Self.shortened),
            "albumName": type == .music ? album.map(Self.shortened) : nil,
            "images": artwork.map { [["url": .string($0)]] },
        ])
    }

    private var castTracks: JSON? {
        subtitleOptions.map { options in
            .array(
                options.enumerated().map { place, option in
                    [
                        "trackId": JSON(place + 1), "type": "TEXT", "subtype": "SUBTITLES",
                        // A receiver refuses subtitles without a language.
                        "language": .string(option.language ?? "und"), "name": Self.shortened(option.name),
                        "trackContentId": .string(option.url), "trackContentType": "text/vtt",
                    ]
                })
        }
    }

    private static func shortened(_ text: String) -> JSON { .string(text.cut(toScalars: 200)) }
}
