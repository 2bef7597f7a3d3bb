import FoundationEssentials
import HearthBase
import HearthStore
import MediaLibrary
import MediaModel

/// How far the household has come in one film, episode or book.
package struct Viewing: Sendable {
    /// How another library lists it, so that it can be shown while that is not asked.
    package struct Listed: Sendable {
        /// The id of the library's facet.
        package let library: String
        package let id: String
        package let title: String
        package let kind: String
        package let artwork: String?
    }

    /// The id of the file, for one on this machine. It need not be shared.
    package let file: Int?
    package let listed: Listed?
    /// Its resume point.
    package let position: Double?
    package let duration: Double?
    package let isWatched: Bool
    /// When it was last played or marked, in seconds of the calendar. 0 for a TV's own bookmark.
    package let seen: Double
    /// The id of the device or facet that last played it.
    package let player: String?
    package let choices: TrackChoices
}

/// Resume points, with what Continue and the watched marks need beside them.
package struct Viewings: Sendable {
    let store: Store
    let announce: @Sendable () -> Void

    /// The latest first.
    package func all() throws -> [Viewing] {
        let query = """
            SELECT media, seconds, duration, is_watched, seen, player, audio, subtitles, library, entry, title, kind, artwork
            FROM viewings FULL JOIN resume_point USING (media) ORDER BY seen DESC, resume_point.rowid DESC
            """
        return try store.read { try $0.rows(query, decode: Self.viewing) }
    }

    private static func viewing(in row: Row) -> Viewing {
        let choices = attempt("Reading a choice of tracks") {
            try TrackChoices(parsingAudio: row.optionalText(6), subtitles: row.optionalText(7))
        }
        let listed = row.optionalText(9).map {
            Viewing.Listed(
                library: row.text(8), id: $0, title: row.text(10), kind: row.text(11), artwork: row.optionalText(12))
        }
        return Viewing(
            file: MediaRef.file(inKey: row.text(0)), listed: listed, position: row.double(1) > 0 ? row.double(1) : nil,
            duration: row.optionalDouble(2), isWatched: row.bool(3), seen: row.double(4), player: row.optionalText(5),
            choices: choices ?? TrackChoices())
    }

    /// Marks them by hand. Either way they start from the beginning next time.
    package func mark(_ items: [MediaItem], asWatched isWatched: Bool) throws {
        let now = Date.now.timeIntervalSince1970
        try store.write { db in
            for item in items {
                if isWatched {
                    try Self.save(item, at: nil, duration: item.info.duration, on: nil, seen: now, in: db)
                } else {
                    try ResumePoints.set(nil, in: item.ref, database: db)
                    try db.run("DELETE FROM viewings WHERE media = ?", item.ref.key)
                }
            }
        }
        announce()
    }

    package func forget(players: [String]) throws {
        try store.write { db in
            for player in players { try db.run("UPDATE viewings SET player = NULL WHERE player = ?", player) }
        }
    }

    /// - Parameter position: Nil once it is over, which marks it as watched.
    func note(_ item: MediaItem, at position: Double?, duration: Double, on player: String?) throws {
        let former = try store.write { db in
            let former = try db.row("SELECT seconds FROM resume_point WHERE media = ?", item.ref.key) { $0.double(0) }
            try Self.save(
                item, at: position, duration: duration, on: player, seen: Date.now.timeIntervalSince1970, in: db)
            return former
        }
        // Browsers are told of each half minute.
        let halfMinutes = [former, position].map { $0.map { ($0 / 30).rounded(.down) } }
        if halfMinutes[0] != halfMinutes[1] || position == nil { announce() }
    }

    private static func save(
        _ item: MediaItem, at position: Double?, duration: Double?, on player: String?, seen: Double, in db: Database
    ) throws {
        let key = item.ref.key
        try ResumePoints.set(position, in: item.ref, database: db)
        try db.run(
            """
            INSERT INTO viewings (media, is_watched, seen, duration, player, audio, subtitles) VALUES (?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET is_watched = is_watched OR ?2, seen = ?3, duration = coalesce(?4, duration),
                player = coalesce(?5, player), audio = coalesce(?6, audio), subtitles = coalesce(?7, subtitles)
            """, key, position == nil, seen, duration, player, item.choices.audio?.description,
            item.choices.subtitles?.description)
        guard case .libraryEntry(let library, _) = item.ref.target, let entry = item.entryID else { return }
        try db.run(
            "UPDATE viewings SET library = ?, entry = ?, title = ?, kind = ?, artwork = ? WHERE media = ?", library,
            entry, item.info.title, item.info.kind.rawValue, item.artwork, key)
    }
}
