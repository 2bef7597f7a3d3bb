import HearthBase
import HearthStore
import MediaModel
import MediaReading

/// What a video is, by its name, its folders and the `.nfo` files there.
struct VideoIdentity: Equatable, Sendable {
    struct Episode: Equatable, Sendable {
        /// The same for every spelling of the series' name.
        let seriesKey: String
        let seriesTitle: String
        var seriesSortTitle: String?
        var seriesDate: String?
        let season: Int
        let number: Int
        /// Whether it lies in the series' own folder, which knows its title best.
        var isAtHome = false
        /// The paths of posters.
        var seriesPoster: String?
        var seasonPoster: String?
    }

    /// Nil if its name says nothing, so that a title inside it is worth more.
    var title: String?
    var sortTitle: String?
    var date: String?
    var genres: [String] = []
    var isFilm = false
    var episode: Episode?
}

/// Sorts the videos in one folder into films, episodes and the rest.
struct VideoFolder {
    private static let seriesNotes = "tvshow.nfo"
    private static let filmNotes = "movie.nfo"
    private static let filmShelves: Set = ["movies", "films", "filme", "film", "peliculas"]
    private static let seriesShelves: Set = [
        "tv", "tv shows", "tv series", "shows", "series", "serien", "video", "videos", "media", "downloads",
    ]

    /// A folder's pictures and `.nfo` files.
    private struct Place {
        let path: String
        let companions: Companions
        /// By name in lower case.
        let notes: [String: FolderListing.Entry]

        init(_ path: String, entries: [FolderListing.Entry], companions: Companions) {
            self.path = path
            self.companions = companions
            let files = entries.filter { $0.kind == .file && $0.name.fileExtension == NFO.fileExtension }
            notes = Dictionary(files.map { ($0.name.lowercased(), $0) }) { $1 }
        }
    }

    /// The `.nfo` files here that cannot be read, by name, with the reason.
    private(set) var problems: [String: String] = [:]

    private let here: Place
    /// The folder that may be a season's: this one, or the one above that of a disc or of one episode.
    private let shelf: Place
    private let season: (number: Int, series: String?)?
    /// The folder above a season's, if that is shared too.
    private let above: Place?
    private let isAboveShared: Bool
    private let hasOneFeature: Bool
    private let stems: [String]
    /// By name in lower case.
    private var notes: [String: NFO] = [:]
    private var seriesNFO: NFO?

    /// It reads the `.nfo` files, and blocks.
    init(_ path: String, entries: [FolderListing.Entry], companions: Companions, rules: ScanRules) {
        here = Place(path, entries: entries, companions: companions)
        stems = entries.filter { $0.type?.kind == .video }.map(\.name.fileStem)
        // A film may come in two parts.
        let features = stems.lazy.filter { !VideoName.isExtra($0, in: "") }.prefix(3).map {
            DiscLabel(ending: $0)?.rest ?? $0
        }
        hasOneFeature = Set(features).count == 1
        func place(_ path: String) -> Place? {
            guard rules.allows(path) else { return nil }
            let entries = FolderListing.entries(in: path)
            return Place(path, entries: entries, companions: Companions(folder: path, entries: entries))
        }
        let isInner = DiscLabel(folder: path.fileName) != nil || VideoName(path.fileName).episode != nil
        shelf = (isInner ? place(path.parentFolder) : nil) ?? here
        season = VideoName.season(ofFolder: shelf.path.fileName)
        isAboveShared = rules.roots.contains(shelf.path.parentFolder)
        above = season == nil ? nil : place(shelf.path.parentFolder)
        for (key, entry) in here.notes {
            do { notes[key] = try Self.read(entry, in: path) } catch { problems[entry.name] = Failure(error).message }
        }
        if let home = [shelf, above].compactMap(\.self).first(where: { $0.notes[Self.seriesNotes] != nil }),
            let entry = home.notes[Self.seriesNotes]
        {
            seriesNFO = attempt("Reading \(entry.name)") { try Self.read(entry, in: home.path) } ?? nil
        }
    }

    /// Differs whenever something changes that `identity` goes by.
    func stamp(for name: String) -> Int {
        let files =
            [here.notes[ownNotes(of: name)], here.notes[Self.filmNotes]]
            + [shelf, above].map { $0?.notes[Self.seriesNotes] }
        let pictures = [shelf, above].flatMap { [$0?.companions.cover] + ($0?.companions.seasonPosters ?? []) }
        let seed = files.reduce(hasOneFeature ? 1 : 0) { $0 &* 31 &+ ($1?.stamp ?? 0) }
        return FileID.hash(pictures.compactMap(\.self).joined(), seed: seed)
    }

    func identity(of fileName: String) -> VideoIdentity {
        let stem = fileName.fileStem
        guard !VideoName.isExtra(stem, in: here.path.fileName) else { return VideoIdentity() }
        // "Galaxy S10" is no season.
        let isSeason =
            season != nil && (season?.series == nil || shelf.path.fileName.lowercasedASCII.contains("season"))
        var name = VideoName(stem, isInSeason: isSeason || seriesNFO != nil)
        if name.episode == nil, hasOneFeature, case let folder = VideoName(here.path.fileName), folder.episode != nil {
            name = folder
        }
        let nfo = notes[ownNotes(of: fileName)] ?? (hasOneFeature ? notes[Self.filmNotes] : nil)
        var identity = VideoIdentity(
            title: nfo?.title, sortTitle: nfo?.sortTitle, date: nfo?.date, genres: nfo?.genres ?? [])
        if nfo?.subject != .movie, let episode = episode(named: name, nfo: nfo) {
            identity.episode = episode
            let isPlain = !name.isCluttered && !name.title.isEmpty && stem.contains(name.title)
            identity.title = identity.title ?? (isPlain ? stem : Self.title(of: episode, named: name.episode))
        } else if let film = film(named: name) {
            identity.isFilm = true
            identity.title = identity.title ?? (film == name && !name.isCluttered ? stem : film.titleAndYear)
            identity.date = identity.date ?? film.year.map { "\($0)-01-01" }
        } else {
            let isShelved = here.path.lineage.prefix(3).contains { Self.filmShelves.contains($0.fileName.folded) }
            identity.isFilm = nfo?.subject == .movie || isShelved && !VideoName.isSerialNumber(stem)
        }
        return identity
    }

    private func ownNotes(of video: String) -> String { "\(video.fileStem.lowercased()).\(NFO.fileExtension)" }

    /// A film has a year in its name, or is alone in a folder that has one.
    private func film(named name: VideoName) -> VideoName? {
        if name.year != nil { return name }
        let folder = VideoName(here.path.fileName)
        return hasOneFeature && folder.year != nil ? folder : nil
    }

    private func episode(named name: VideoName, nfo: NFO?) -> VideoIdentity.Episode? {
        let seasonNumber = nfo?.season ?? name.episode?.season ?? season?.number ?? 1
        guard var number = nfo?.episode ?? name.episode?.number else { return nil }
        // In the folder of the first season, 102 is its second episode.
        if nfo?.episode == nil, name.episode?.season == nil, number / 100 == seasonNumber { number %= 100 }
        let (series, home) = series(of: name, nfo: nfo)
        var episode = VideoIdentity.Episode(
            seriesKey: Self.key(of: series.titleAndYear),
            seriesTitle: seriesNFO?.title ?? nfo?.seriesTitle ?? series.titleAndYear, season: seasonNumber,
            number: number)
        episode.seriesSortTitle = seriesNFO?.sortTitle
        episode.seriesDate = seriesNFO?.date ?? series.year.map { "\($0)-01-01" }
        episode.isAtHome = home != nil
        episode.seriesPoster = home?.companions.cover
        episode.seasonPoster =
            [home, shelf].lazy.compactMap { $0?.companions.poster(ofSeason: seasonNumber) }.first
            ?? (season == nil ? nil : shelf.companions.cover)
        return episode
    }

    /// The series' name, and its own folder if it has one.
    private func series(of name: VideoName, nfo: NFO?) -> (name: VideoName, home: Place?) {
        let named = name.episode != nil && !name.title.isEmpty ? name : nfo?.seriesTitle.map { VideoName($0) }
        let home = season == nil ? shelf : above
        let folder = VideoName((season == nil ? shelf.path : shelf.path.parentFolder).fileName)
        let claimed = named ?? season?.series.map { VideoName($0) }
        if seriesNFO != nil { return (folder, home) }
        if let claimed, Self.key(of: claimed.title) == Self.key(of: folder.title) {
            // A year tells a remake from the first.
            return (folder.year == nil && claimed.year != nil ? claimed : folder, home)
        }
        if let claimed, season?.series != nil { return (claimed, nil) }
        // A season's folder lies in that of its series, whatever the files call it.
        let isShelf = isAboveShared || above == nil || Self.seriesShelves.contains(folder.title.folded)
        if let named, isShelf || holdsOtherSeries(than: named) { return (named, nil) }
        return (folder, home)
    }

    private func holdsOtherSeries(than name: VideoName) -> Bool {
        [stems.min(), stems.max()].compactMap { $0.map { VideoName($0) } }.contains {
            $0.episode != nil && !$0.title.isEmpty && Self.key(of: $0.title) != Self.key(of: name.title)
        }
    }

    /// Such as `Harbour S01E02 - The Storm`.
    private static func title(of episode: VideoIdentity.Episode, named name: VideoName.Episode?) -> String {
        func padded(_ number: Int) -> String { String(number, digits: 2) }
        let mark = "S\(padded(episode.season))E\(padded(episode.number))" + (name?.last.map { "-E\(padded($0))" } ?? "")
        return "\(episode.seriesTitle) \(mark)" + (name?.title.map { " - \($0)" } ?? "")
    }

    private static func key(of title: String) -> String {
        title.folded.lettersAndDigits
    }

    private static func read(_ entry: FolderListing.Entry, in folder: String) throws -> NFO? {
        try NFO(TextFile.contents(at: folder.appending(component: entry.name), atMost: NFO.largest))
    }
}
