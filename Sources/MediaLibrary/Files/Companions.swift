import HearthBase
import MediaModel

/// The covers and subtitles that lie beside the media in one folder.
struct Companions {
    /// Best first.
    private static let coverStems = ["cover", "folder", "front", "album", "albumart", "poster"]

    private let folder: String
    /// The path of the picture that stands for the whole folder.
    private(set) var cover: String?
    private var pictures: [String: String] = [:]
    private var subtitles: [String: [String]] = [:]

    /// - Parameter names: The files in `folder`. A disc's folder with no cover is given that of the folder above.
    init(folder: String, names: [String]) {
        self.folder = folder
        for name in names {
            if MediaType(path: name)?.kind == .photo {
                let stem = name.fileStem.lowercased()
                pictures[stem] = min(name, pictures[stem] ?? name)
            } else if name.fileExtension == "srt" {
                // "Film.en.forced.srt" may belong to "Film.en.forced", "Film.en" or "Film".
                let stems = sequence(first: name.fileStem.lowercased()) { $0.fileStem == $0 ? nil : $0.fileStem }
                for stem in stems.prefix(3) where stem == name.fileStem.lowercased() || Self.isLabel(name, after: stem)
                {
                    subtitles[stem, default: []].append(name)
                }
            }
        }
        cover = Self.coverStems.lazy.compactMap { [pictures] in pictures[$0] }.first.map(folder.appending(component:))
        if cover == nil, DiscLabel(ending: folder.fileName)?.rest.isEmpty == true {
            cover = Companions(listing: folder.parentFolder).cover
        }
    }

    init(listing folder: String) {
        // A folder that cannot be listed offers no cover or subtitles; its media plays without.
        let entries = (try? FolderListing(path: folder))?.entries ?? []
        self.init(folder: folder, names: entries.filter { $0.kind != .folder }.map(\.name))
    }

    /// Whether a picture is artwork, and so does not belong among the photos.
    static func isArtwork(_ name: String) -> Bool {
        let stem = name.fileStem.lowercased()
        return coverStems.contains(stem) || stem.hasPrefix("albumart") || stem.hasSuffix("-poster")
    }

    /// The path of the picture for one track or video: its namesake, or else the folder's.
    func cover(for name: String) -> String? {
        guard !pictures.isEmpty else { return cover }
        let stem = name.fileStem.lowercased()
        return (pictures[stem + "-poster"] ?? pictures[stem]).map(folder.appending(component:)) ?? cover
    }

    /// The names of a video's subtitles, the one without a language first.
    func subtitles(for name: String) -> [String] {
        let isPlain = { (subtitle: String) in subtitle.fileStem.utf8.count == name.fileStem.utf8.count }
        return (subtitles[name.fileStem.lowercased()] ?? []).sorted {
            isPlain($0) == isPlain($1) ? $0 < $1 : isPlain($0)
        }
    }

    /// A language is a word; "Film.2.srt" belongs to another film.
    private static func isLabel(_ name: String, after stem: String) -> Bool {
        name.dropFirst(stem.count + 1).first?.isLetter == true
    }
}
