import HearthBase

/// Subtitles that lie outside their video.
package struct SubtitleFile: Codable, Equatable, Sendable {
    package static let extensions: Set = ["srt", "ass", "ssa", "vtt"]

    /// An address or a path, as a `MediaItem`'s other locations are.
    package var url: String
    /// A `Language`'s code.
    package var language: String?
    /// Whether it has only the lines that are foreign to the film's own language.
    package var isForced = false

    package init(url: String, language: String? = nil, isForced: Bool = false) {
        self.url = url
        self.language = language
        self.isForced = isForced
    }

    /// Reads the labels in a name such as `Film.en.forced.srt` or `2_English.srt`.
    ///
    /// - Parameter stem: The video's name without its extension, whose words are no labels.
    package init(url: String, name: String, after stem: String = "") {
        let own = name.fileStem.lowercased()
        let labels = own.hasPrefix(stem.lowercased()) ? own.dropFirst(stem.count) : own[...]
        let words = labels.split { ". _()[]".contains($0) }
        // After a language, "hi" stands for "hearing impaired".
        let languages = words.compactMap(Language.init(known:))
        let language = languages.last { $0.code != "hi" } ?? languages.last
        self.init(url: url, language: language?.code, isForced: words.contains("forced") || words.contains("foreign"))
    }

    package func moved(to url: String) -> SubtitleFile {
        SubtitleFile(url: url, language: language, isForced: isForced)
    }

    /// The labels for a name that `init(url:name:after:)` reads back, such as `.en.forced`.
    package var labels: String { (language.map { "." + $0 } ?? "") + (isForced ? ".forced" : "") }
}
