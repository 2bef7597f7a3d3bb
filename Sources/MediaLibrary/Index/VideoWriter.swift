import HearthBase
import HearthStore

/// Keeps series, seasons and the titles of videos in step with the files that one transaction changes.
///
/// A video's `label` is the title that it would like. Where two files would then look alike, both go by their names, or if
/// those are the same too, they have their years added.
struct VideoWriter {
    /// What `finish` must look at again.
    var labels: Set<String> = []
    private(set) var written: Set<Int> = []

    private let database: Database

    init(_ database: Database) { self.database = database }

    /// The id of an episode's season, which is added with its series if it is new.
    mutating func season(of episode: VideoIdentity.Episode) throws -> Int {
        let series = StableID.collection(.series, key: episode.seriesKey)
        let season = StableID.collection(.season, key: String(episode.season), owner: series)
        written.formUnion([series, season])
        let name = episode.seriesTitle
        let sortName = episode.seriesSortTitle?.naturalSortKey ?? NameWriter.usualSortName(name.folded)
        try database.run(
            Self.upsert, series, ObjectKind.series, name, name.folded, sortName, Int?.none, String?.none,
            episode.seriesDate, episode.seriesPoster.map(StableID.file(at:)), episode.isAtHome)
        let title = episode.season == 0 ? "Specials" : "Season \(episode.season)"
        try database.run(
            Self.upsert, season, ObjectKind.season, title, title.folded, title.naturalSortKey, series, name,
            String?.none,
            episode.seasonPoster.map(StableID.file(at:)), episode.isAtHome)
        return season
    }

    /// Its place in the lists of videos and of films. Nil if its title decides.
    static func sortTitle(of video: VideoIdentity) -> String? {
        if let episode = video.episode {
            return "\(episode.seriesTitle) \(episode.season) \(episode.number)".naturalSortKey
        }
        return (video.sortTitle ?? video.title)?.naturalSortKey
    }

    /// Returns the ids of the folders in which a title has changed.
    func finish() throws -> Set<Int> {
        var folders = Set<Int>()
        for label in labels {
            let videos = try database.rows(
                "SELECT id, name, title, albumID, folder, substr(date, 1, 4) FROM file WHERE label = ?", label
            ) {
                (
                    id: $0.int(0), stem: $0.text(1).fileStem, title: $0.text(2), season: $0.optionalInt(3),
                    folder: $0.int(4), year: $0.optionalText(5)
                )
            }
            // Many series have a "Pilot".
            for rivals in Dictionary(grouping: videos, by: \.season).values {
                let isShared = Set(rivals.map(\.stem)).count > 1
                let areRemakes = rivals.count > 1 && Set(rivals.compactMap(\.year)).count == rivals.count
                for video in rivals {
                    let title =
                        areRemakes && !isShared ? "\(label) (\(video.year ?? ""))" : isShared ? video.stem : label
                    guard title != video.title else { continue }
                    try database.run(
                        "UPDATE file SET title = ?, key = ?, sortTitle = iif(isNamed, sortTitle, ?) WHERE id = ?",
                        title,
                        title.folded, title.naturalSortKey, video.id)
                    folders.insert(video.folder)
                }
            }
        }
        return folders
    }

    /// A series may lie in several folders, of which only its own has its title and poster.
    private static let upsert = """
        INSERT INTO collection (id, kind, title, key, sortName, parent, artist, date, art) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET title = excluded.title, key = excluded.key, sortName = excluded.sortName,
            artist = excluded.artist, date = coalesce(excluded.date, date),
            art = coalesce(excluded.art, (SELECT id FROM file WHERE id = art))
        WHERE ?
        """
}
