import HearthBase
import MediaModel

/// What a sender has said so far, and what each further item means for the room.
struct SenderState {
    enum News {
        case music(LiveMusic)
        /// From 0 to 100.
        case volume(Int)
    }

    /// A sender's slider runs from this many decibels up to 0, and mute lies below it.
    private static let quietest = -30.0
    private static let titleBytes = 1024

    private var titles = LiveTitles()

    mutating func note(_ item: MetadataItem) -> News? {
        let text = String(decoding: item.data.prefix(Self.titleBytes), as: UTF8.self).printable.trimmed.nonEmpty
        switch item.code {
        case "mdst": (titles.title, titles.artist, titles.album) = (nil, nil, nil)
        case "minm": titles.title = text
        case "asar": titles.artist = text
        case "asal": titles.album = text
        case "mden": return .music(.titles(titles))
        case "PICT":
            titles.cover = LiveTitles.Cover(item.data)
            return .music(.titles(titles))
        case "pfls": return .music(.flush)
        case "pend":
            titles = LiveTitles()
            return .music(.end)
        case "pvol":
            guard let decibels = text.flatMap({ Double($0.prefix { $0 != "," }) }), decibels.isFinite else { break }
            return .volume(min(max(Int(clamping: (1 - decibels / Self.quietest) * 100), 0), 100))
        default: break
        }
        return nil
    }
}
