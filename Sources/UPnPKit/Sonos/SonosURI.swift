import HearthNet

/// The address forms by which a Sonos is told what to play.
package enum SonosURI {
    private static let radioScheme = "x-rincon-mp3radio:"

    package static func queue(of uid: String) -> String { "x-rincon-queue:\(uid)#0" }

    package static func isQueue(_ uri: String) -> Bool { uri.hasPrefix("x-rincon-queue:") }

    /// Playing this makes a speaker a member of that coordinator's group.
    package static func group(of coordinator: String) -> String { "x-rincon:\(coordinator)" }

    /// The form in which Sonos takes an HTTP stream for a radio station.
    package static func radio(_ url: String) -> String {
        url.lowercased().hasPrefix("http:") ? radioScheme + url.dropFirst("http:".count) : url
    }

    /// The stream behind a radio address, so that another player can be given it. Other addresses stay as they are.
    package static func plain(_ uri: String) -> String {
        guard let (scheme, rest) = uri.split(once: ":"), ["x-rincon-mp3radio", "hls-radio", "aac"].contains(scheme)
        else { return uri }
        return rest.hasPrefix("//http://") || rest.hasPrefix("//https://") ? String(rest.dropFirst(2)) : "http:" + rest
    }
}

/// What a radio station says it is playing.
package struct StreamTitle: Equatable, Sendable {
    package var title: String?
    package var artist: String?
    package var album: String?

    /// Reads an ICY title, `Artist - Title`, or Sonos's packed form, `TYPE=SNG|TITLE …|ARTIST …|ALBUM …`.
    package init(parsing text: String) {
        // Placeholders such as ZPSTR_CONNECTING are for Sonos's own app to translate.
        guard !text.hasPrefix("ZPSTR_") else { return }
        if text.contains("|TITLE") {
            let fields = text.split(separator: "|")
            func field(_ key: String) -> String? {
                fields.first { $0.hasPrefix(key) }?.dropFirst(key.count).trimmed.nonEmpty
            }
            (title, artist, album) = (field("TITLE").map(Self.unwrapped), field("ARTIST"), field("ALBUM"))
        } else if let dash = text.firstRange(of: " - ") {
            artist = text[..<dash.lowerBound].trimmed.nonEmpty
            title = Self.unwrapped(text[dash.upperBound...].trimmed).nonEmpty
        } else {
            title = Self.unwrapped(text.trimmed).nonEmpty
        }
    }

    /// Some networks send `text="The title" trackId="1"`.
    private static func unwrapped(_ title: String) -> String {
        title.hasPrefix("text=\"") ? String(title.dropFirst(6).prefix { $0 != "\"" }) : title
    }
}

extension DIDLObject {
    /// The title, unless there is none or it is only the end of the address, as Sonos reports for a stream.
    package var displayTitle: String? {
        let isAddress = streamContent != nil || title.contains("?") && title.contains("=")
        return isAddress && resources.contains { $0.url.hasSuffix(title) } ? nil : title.nonEmpty
    }
}
