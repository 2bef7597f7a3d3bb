import HearthBase
import MediaModel

/// One set of subtitles of a video in the library.
package struct LibrarySubtitle: Equatable, Sendable {
    package enum Source: Equatable, Sendable {
        /// By its path from the video's folder.
        case file(String)
        /// By its index in the video.
        case stream(Int)
    }

    package let source: Source
    /// Its language and whether it is forced. The address is left for the server to fill in.
    package let labels: SubtitleFile

    /// Reads the index's columns.
    static func all(of video: String, files: String?, streams: String?) -> [LibrarySubtitle] {
        let beside = (files ?? "").split(separator: LibraryFile.pathSeparator).map(String.init).map { path in
            LibrarySubtitle(source: .file(path), labels: SubtitleFile(url: "", name: path, after: video.fileStem))
        }
        let inside = (streams ?? "").split(separator: " ").compactMap { name in
            Int(name.prefix { $0 != "." }).map {
                LibrarySubtitle(source: .stream($0), labels: SubtitleFile(url: "", name: name + ".srt"))
            }
        }
        return beside + inside
    }

    /// For the column `subtitleStreams`, such as `2.en 3.de.forced`.
    static func indexText(of streams: [MediaStream]) -> String? {
        streams.map { stream in
            let language = stream.language.flatMap { Language($0) }?.code
            return "\(stream.index ?? 0)" + SubtitleFile(url: "", language: language, isForced: stream.isForced).labels
        }.joined(separator: " ").nonEmpty
    }
}
