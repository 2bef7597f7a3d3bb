import HearthBase
import HubCore
import MediaModel

/// The household's languages for sound and subtitles, as the API gives them.
package struct PreferredLanguages: Codable, Equatable, Sendable {
    /// Codes, best first.
    package var audio: [String] = []
    /// Codes, best first, or just `off`.
    package var subtitles: [String] = []
}

/// Keeps the household's languages.
package struct Languages: Sendable {
    private static let audioKey = "languages.audio"
    private static let subtitlesKey = "languages.subtitles"
    private static let off = "off"
    private static let limit = 20

    let settings: Settings

    package func preferred() throws -> PreferredLanguages {
        PreferredLanguages(audio: try codes(for: Self.audioKey), subtitles: try codes(for: Self.subtitlesKey))
    }

    /// Changes the lists that are given. An empty one leaves the choice to each file.
    package func prefer(audio: [String]?, subtitles: [String]?) throws -> PreferredLanguages {
        let audio = try audio.map(Self.checked)
        let subtitles = try subtitles.map { $0.map { $0.lowercased() } == [Self.off] ? Self.off : try Self.checked($0) }
        let given = [Self.audioKey: audio, Self.subtitlesKey: subtitles].compactMapValues(\.self)
        try settings.set(given.mapValues(\.nonEmpty))
        return try preferred()
    }

    func preference() throws -> LanguagePreference {
        let saved = try preferred()
        var preference = LanguagePreference()
        preference.audio = saved.audio.compactMap { Language($0) }
        preference.subtitlesAreOff = saved.subtitles == [Self.off]
        preference.subtitles = preference.subtitlesAreOff ? [] : saved.subtitles.compactMap { Language($0) }
        return preference
    }

    private func codes(for key: String) throws -> [String] {
        try settings.value(for: key)?.split(separator: " ").map(String.init) ?? []
    }

    private static func checked(_ names: [String]) throws -> String {
        guard names.count <= limit else { throw Failure(.limit, "At most \(limit) languages can be preferred.") }
        return try names.map { name in
            guard name.lowercased() != off, let language = Language(name) else {
                throw Failure(.invalid, "\"\(name)\" is not a language.", hint: "Give a code such as en, or a name.")
            }
            return language.code
        }.joined(separator: " ")
    }
}
