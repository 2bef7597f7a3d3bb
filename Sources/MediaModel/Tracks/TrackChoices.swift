import HearthBase

/// Which sound track or subtitles someone wants.
package enum TrackChoice: Equatable, Sendable, CustomStringConvertible {
    /// Its place among the tracks of its kind, from 1.
    case number(Int)
    case language(Language)
    case off

    package init(parsing text: String) throws(Failure) {
        if text.lowercased() == "off" {
            self = .off
        } else if let number = Int(text), number > 0 {
            self = .number(number)
        } else if let language = Language(text) {
            self = .language(language)
        } else {
            throw Failure(
                .invalid, "\"\(text)\" names no track.", hint: "Give a language such as en, or a track's number.")
        }
    }

    /// As `init(parsing:)` reads it.
    package var description: String {
        switch self {
        case .number(let number): String(number)
        case .language(let language): language.code
        case .off: "off"
        }
    }
}

/// What was asked for one film. Where nothing was, the `LanguagePreference` and the file's own marks decide.
package struct TrackChoices: Equatable, Sendable {
    package var audio: TrackChoice?
    package var subtitles: TrackChoice?

    package init(audio: TrackChoice? = nil, subtitles: TrackChoice? = nil) {
        self.audio = audio
        self.subtitles = subtitles
    }

    package init(parsingAudio audio: String?, subtitles: String?) throws(Failure) {
        if let audio { self.audio = try TrackChoice(parsing: audio) }
        if let subtitles { self.subtitles = try TrackChoice(parsing: subtitles) }
        guard self.audio != .off else {
            throw Failure(.invalid, "The sound track cannot be off.", hint: "Mute the player instead.")
        }
    }
}

/// The languages that the household wants, best first.
package struct LanguagePreference: Equatable, Sendable {
    package var audio: [Language] = []
    package var subtitles: [Language] = []
    /// Whether subtitles are shown only when they are asked for, or are forced.
    package var subtitlesAreOff = false

    package init() {}
}
