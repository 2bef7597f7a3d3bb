import HearthBase
import HearthStore
import MediaModel

/// Which subtitle files belong to the videos in one folder: those beside them, and those in a `Subs` folder.
struct SubtitleFinder {
    /// Paths from the folder, by a video's name in lower case and without its extension.
    private var paths: [String: [String]] = [:]

    init(folder: String, entries: [FolderListing.Entry]) {
        let videos = entries.filter { $0.kind != .folder && $0.type?.kind == .video }
        guard !videos.isEmpty else { return }
        for name in Self.subtitleNames(in: entries) { add(name, to: Self.owners(of: name)) }
        for subs in entries where subs.kind == .folder && Self.isSubtitleFolder(subs.name) {
            let inside = FolderListing.entries(in: folder.appending(component: subs.name))
            for name in Self.subtitleNames(in: inside) {
                // Beside a lone film they are often named only for their language.
                let owners = videos.count == 1 ? [videos[0].name.fileStem.lowercased()] : Self.owners(of: name)
                add("\(subs.name)/\(name)", to: owners)
            }
            // A season has a folder in it for each episode.
            for episode in inside where episode.kind == .folder {
                let path = "\(subs.name)/\(episode.name)"
                for name in Self.subtitleNames(in: FolderListing.entries(in: folder.appending(component: path))) {
                    add("\(path)/\(name)", to: [episode.name.lowercased()])
                }
            }
        }
    }

    static func isSubtitleFolder(_ name: String) -> Bool { ["subs", "sub", "subtitles"].contains(name.lowercased()) }

    /// The one without a language comes first.
    func paths(for video: String) -> [String] {
        let isPlain = { (path: String) in path.fileStem.lowercased() == video.fileStem.lowercased() }
        return (paths[video.fileStem.lowercased()] ?? []).sorted {
            isPlain($0) == isPlain($1) ? $0.naturalSortKey < $1.naturalSortKey : isPlain($0)
        }
    }

    private mutating func add(_ path: String, to videos: [String]) {
        for video in videos { paths[video, default: []].append(path) }
    }

    /// "Film.en.forced.srt" may belong to "Film.en.forced", "Film.en" or "Film". A language is a word, so
    /// "Film.2.srt" belongs to another film.
    private static func owners(of name: String) -> [String] {
        let own = name.fileStem.lowercased()
        let stems = sequence(first: own) { $0.fileStem == $0 ? nil : $0.fileStem }
        return stems.prefix(4).filter { $0 == own || own.dropFirst($0.count + 1).first?.isLetter == true }
    }

    private static func subtitleNames(in entries: [FolderListing.Entry]) -> [String] {
        entries.filter { $0.kind != .folder && SubtitleFile.extensions.contains($0.name.fileExtension) }.map(\.name)
    }
}
