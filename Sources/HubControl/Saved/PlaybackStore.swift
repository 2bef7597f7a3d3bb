import HearthBase
import HearthNet
import HearthStore
import HubCore
import MediaLibrary
import MediaModel

/// The tables of queues, stations and streams. `PlaybackStore+Queues.swift` reads and writes the queues.
struct PlaybackStore: Sendable {
    private static let schema = Schema(
        component: "playback",
        migrations: [
            "create": """
            CREATE TABLE queues (player TEXT PRIMARY KEY, revision INTEGER NOT NULL, progress BLOB NOT NULL,
                is_playing INTEGER NOT NULL);
            CREATE TABLE queue_orders (player TEXT PRIMARY KEY, contents BLOB NOT NULL);
            CREATE TABLE queue_entries (player TEXT NOT NULL, id INTEGER NOT NULL, item BLOB NOT NULL,
                PRIMARY KEY (player, id));
            CREATE TABLE resume_points (origin TEXT PRIMARY KEY, seconds REAL NOT NULL);
            CREATE TABLE stations (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, url TEXT NOT NULL);
            CREATE TABLE streams (id TEXT PRIMARY KEY, contents BLOB NOT NULL UNIQUE, used INTEGER NOT NULL);
            CREATE INDEX streams_by_use ON streams (used);
            """,
            "edits of orders": """
            CREATE TABLE queue_edits (player TEXT NOT NULL, contents BLOB NOT NULL);
            CREATE INDEX queue_edits_by_player ON queue_edits (player);
            """,
            "viewings, undo and logos": """
            CREATE TABLE viewings (media TEXT PRIMARY KEY, is_watched INTEGER NOT NULL, seen REAL NOT NULL, duration REAL,
                player TEXT, audio TEXT, subtitles TEXT, library TEXT, entry TEXT, title TEXT, kind TEXT, artwork TEXT);
            CREATE TABLE undo_steps (id INTEGER PRIMARY KEY AUTOINCREMENT, player TEXT NOT NULL, action TEXT NOT NULL,
                contents BLOB NOT NULL);
            CREATE INDEX undo_steps_by_player ON undo_steps (player);
            CREATE TABLE undo_entries (step INTEGER NOT NULL, item BLOB NOT NULL);
            CREATE INDEX undo_entries_by_step ON undo_entries (step);
            ALTER TABLE stations ADD COLUMN logo TEXT;
            """,
        ])

    let store: Store
    let viewings: Viewings
    private let resumePoints: ResumePoints
    let libraries: @Sendable () -> LibraryOrigins

    init(
        _ store: Store, libraries: @escaping @Sendable () -> LibraryOrigins,
        announceProgress: @escaping @Sendable () -> Void = {}
    ) throws {
        try store.migrate(Self.schema)
        self.store = store
        self.libraries = libraries
        viewings = Viewings(store: store, announce: announceProgress)
        resumePoints = try ResumePoints(store: store)
        do { try adoptFormatOneResumePoints() } catch {
            Log.note("Resume points from an earlier version will be taken over at the next start. \(Failure(error))")
        }
    }

    /// Format 1 kept them in `resume_points`, by path or address. Of several for one film, the newest wins.
    private func adoptFormatOneResumePoints() throws {
        guard try store.read({ try $0.row("SELECT 1 FROM resume_points") { _ in true } }) != nil else { return }
        let libraries = libraries()
        func target(of origin: String) -> MediaRef.Target {
            guard let address = WebAddress(origin) else { return .file(path: origin) }
            let target = libraries.target(of: origin)
            guard case .address = target else { return target }
            // The hub may have had another address then.
            return LibraryOrigins.sharedFile(servedAt: address.path) ?? target
        }
        try store.write { db in
            let points = try db.rows("SELECT origin, seconds FROM resume_points ORDER BY rowid") {
                (origin: $0.text(0), seconds: $0.double(1))
            }
            for point in points {
                let media = MediaRef(target(of: point.origin), namedBy: .network)
                try ResumePoints.set(point.seconds, in: media, database: db)
            }
            try db.run("DELETE FROM resume_points")
        }
    }

    /// Where a video or long sound was left; 0 for anything else.
    func resumePoint(of item: MediaItem) throws -> Double {
        guard item.info.kind == .video || item.info.kind == .audio else { return 0 }
        return try resumePoints.seconds(in: item.ref) ?? Self.byAddress(item).flatMap(resumePoints.seconds) ?? 0
    }

    /// A library's entry may have been played by its address while the hub did not know whose it is.
    private static func byAddress(_ item: MediaItem) -> MediaRef? {
        guard case .libraryEntry = item.ref.target else { return nil }
        return MediaRef(.address(item.form.url), namedBy: item.ref.namedBy)
    }

    /// Remembers the position in a video or in long sound. The first seconds change nothing, since a player may show
    /// them while it winds, and the closing credits count as the end.
    func noteProgress(of item: MediaItem, at seconds: Double, duration: Double?, on player: String? = nil) {
        guard let duration, item.isResumed(lasting: duration), seconds >= 10 else { return }
        let isOver = duration - seconds <= (item.info.kind == .video ? max(10, duration * 0.04) : 15)
        attempt("Saving a resume point") {
            try viewings.note(item, at: isOver ? nil : seconds, duration: duration, on: player)
            if isOver, let former = Self.byAddress(item) { try resumePoints.set(nil, in: former) }
        }
    }
}

extension MediaItem {
    /// Sound of this many seconds is a book, a talk or a mix rather than a song.
    private static let longSound = 20.0 * 60

    /// Whether it goes on where it was left.
    package func isResumed(lasting duration: Double?) -> Bool {
        let isLong = (duration ?? 0) >= Self.longSound || form.url.fileExtension == "m4b" || isPartOfBook
        return info.kind == .video || info.kind == .audio && isLong
    }
}
