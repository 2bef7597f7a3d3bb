import HearthBase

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
            title = field("TITLE").map(Self.unwrapped)
            artist = field("ARTIST")
            album = field("ALBUM")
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
