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
    private let subtitles: SubtitleFinder

    /// - Parameter entries: What `folder` holds. A disc's folder with no cover is given that of the folder above.
    init(folder: String, entries: [FolderListing.Entry]) {
        self.folder = folder
        subtitles = SubtitleFinder(folder: folder, entries: entries)
        for entry in entries where entry.kind != .folder && MediaType(path: entry.name)?.kind == .photo {
            let stem = entry.name.fileStem.lowercased()
            pictures[stem] = min(entry.name, pictures[stem] ?? entry.name)
        }
        cover = Self.coverStems.lazy.compactMap { [pictures] in pictures[$0] }.first.map(folder.appending(component:))
        if cover == nil, DiscLabel(ending: folder.fileName)?.rest.isEmpty == true {
            cover = Companions(listing: folder.parentFolder).cover
        }
    }

    init(listing folder: String) {
        // A folder that cannot be listed offers no cover or subtitles; its media plays without.
        let entries = (try? FolderListing(path: folder))?.entries ?? []
        self.init(folder: folder, entries: entries)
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

    /// The paths of a video's subtitles from this folder, the one without a language first.
    func subtitles(for name: String) -> [String] { subtitles.paths(for: name) }

    /// The same by their whole paths, with what their names say of them.
    func subtitleFiles(for name: String) -> [SubtitleFile] {
        subtitles(for: name).map { SubtitleFile(url: folder.appending(component: $0), name: $0, after: name.fileStem) }
    }
}
