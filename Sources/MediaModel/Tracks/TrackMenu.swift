import HearthBase

/// The sound tracks and subtitles of what is playing.
package struct TrackMenu: Codable, Equatable, Sendable {
    package struct Entry: Codable, Equatable, Sendable {
        /// From 1.
        package let number: Int
        /// Such as "English, AC-3 5.1" or "German, forced, SRT".
        package let label: String
        /// A code of two letters, where the language has one.
        @Nullable package var language: String?
        package let forced: Bool
        package let selected: Bool

        package init(number: Int, label: String, language: String?, forced: Bool, selected: Bool) {
            self.number = number
            self.label = label
            self.language = language
            self.forced = forced
            self.selected = selected
        }
    }

    package let audio: [Entry]
    package let subtitles: [Entry]

    package init(audio: [Entry] = [], subtitles: [Entry] = []) {
        self.audio = audio
        self.subtitles = subtitles
    }
}
