import HearthBase
import MediaModel
import MediaReading

/// The covers and subtitles that lie beside the media in one folder.
struct Companions {
    /// Best first.
    private static let coverStems = ["cover", "folder", "front", "album", "albumart", "poster"]
    /// Beside music, the scans of a box and its booklet, such as `back.jpg` or `Tides - Booklet 02.jpg`.
    private static let wordsForScans: Set = [
        "front", "back", "inlay", "inside", "tray", "booklet", "cd", "disc", "cdart",
    ]
    /// Beside videos, Kodi's pictures, such as `fanart.jpg` or `Gale (2001)-banner.jpg`.
    private static let wordsForKodi: Set = [
        "fanart", "backdrop", "banner", "landscape", "clearart", "clearlogo", "discart", "keyart", "thumb",
    ]
    private static let scanFolders: Set = ["scans", "artwork", "covers", "art"]

    private let folder: String
    /// The path of the picture that stands for the whole folder.
    private(set) var cover: String?
    /// By name in lower case and without its extension.
    private var pictures: [String: String] = [:]
    private let subtitles: SubtitleFinder
    private var hasMusic = false
    /// The names of videos and of `.nfo` files, in lower case and without their extensions.
    private var videos: Set<String> = []

    /// - Parameter entries: What `folder` holds. A disc's folder with no cover is given that of the folder above.
    init(folder: String, entries: [FolderListing.Entry]) {
        self.folder = folder
        subtitles = SubtitleFinder(folder: folder, entries: entries)
        var hasDiscs = false
        for entry in entries {
            guard entry.kind != .folder else {
                hasDiscs = hasDiscs || DiscLabel(folder: entry.name) != nil
                continue
            }
            switch entry.type?.kind {
            case .audio: hasMusic = true
            case .video: videos.insert(entry.name.fileStem.lowercased())
            case .photo where entry.size > 0:
                let stem = entry.name.fileStem.lowercased()
                pictures[stem] = min(entry.name, pictures[stem] ?? entry.name)
            default:
                if entry.name.fileExtension == NFO.fileExtension { videos.insert(entry.name.fileStem.lowercased()) }
            }
        }
        hasMusic = hasMusic || hasDiscs
        cover = Self.coverStems.lazy.compactMap(path).first
        if hasMusic { cover = cover ?? frontCover ?? scannedCover(among: entries) }
        if cover == nil, !hasDiscs, DiscLabel(folder: folder.fileName)?.rest.isEmpty == true {
            cover = Companions(listing: folder.parentFolder).cover
        }
    }

    /// A folder that cannot be listed offers no cover or subtitles; its media plays without.
    init(listing folder: String) { self.init(folder: folder, entries: FolderListing.entries(in: folder)) }

    /// Whether a picture is artwork wherever it lies, and so does not belong among the photos.
    static func isArtwork(_ name: String) -> Bool {
        let stem = name.fileStem.lowercased()
        return coverStems.contains(stem) || stem.hasPrefix("albumart") || stem.hasSuffix("-poster")
    }

    /// Whether a picture in this folder is artwork because of what lies beside it.
    func isPackaging(_ name: String) -> Bool {
        let stem = name.fileStem.lowercased()
        let mark = stem.lastIndex(where: "-_(".contains)
        let subject = mark.map { String(stem[..<$0]) }
        let ending = stem[(mark.map(stem.index(after:)) ?? stem.startIndex)...]
        let word = String(ending.dropLast(ending.reversed().prefix { !$0.isLetter }.count)).trimmed
        if hasMusic, Self.wordsForScans.contains(word) { return true }
        let isOfVideo = subject.map { videos.contains($0) || $0.hasPrefix("season") } ?? true
        return !videos.isEmpty && isOfVideo && Self.wordsForKodi.contains(word)
    }

    static func holdsScans(_ folder: String) -> Bool { scanFolders.contains(folder.lowercasedASCII) }

    /// The path of the picture for one track or video: its namesake, or else the folder's.
    func cover(for name: String) -> String? {
        guard !pictures.isEmpty else { return cover }
        let stem = name.fileStem.lowercased()
        return path(stem + "-poster") ?? path(stem + "-thumb") ?? path(stem) ?? cover
    }

    /// By Kodi's names, such as `season01-poster.jpg`.
    func poster(ofSeason number: Int) -> String? {
        let stem = number == 0 ? "season-specials" : "season" + String(number, digits: 2)
        return path(stem + "-poster") ?? path(stem)
    }

    var seasonPosters: [String] { pictures.filter { $0.key.hasPrefix("season") }.map(\.value).sorted() }

    /// The paths of a video's subtitles from this folder, the one without a language first.
    func subtitles(for name: String) -> [String] { subtitles.paths(for: name) }

    /// The same by their whole paths, with what their names say of them.
    func subtitleFiles(for name: String) -> [SubtitleFile] {
        subtitles(for: name).map { SubtitleFile(url: folder.appending(component: $0), name: $0, after: name.fileStem) }
    }

    private func path(_ stem: String) -> String? { pictures[stem].map(folder.appending(component:)) }

    /// One such as `Night Ferry - Front.jpg`, or Windows Media Player's.
    private var frontCover: String? {
        let stems = pictures.keys.sorted().map { (stem: $0, words: Self.words(in: $0)) }.filter {
            !$0.words.contains("back")
        }
        let found = ["front", "cover", "albumart"].lazy.compactMap { word in
            stems.first { $0.words.contains(word[...]) }
        }
        return found.first.flatMap { path($0.stem) }
    }

    private func scannedCover(among entries: [FolderListing.Entry]) -> String? {
        guard let name = entries.filter({ $0.kind == .folder && Self.holdsScans($0.name) }).map(\.name).min() else {
            return nil
        }
        let path = folder.appending(component: name)
        let scans = Companions(folder: path, entries: FolderListing.entries(in: path).filter { $0.kind == .file })
        return scans.cover ?? scans.frontCover
    }

    private static func words(in stem: String) -> [Substring] { stem.lowercased().split { !$0.isLetter } }
}
