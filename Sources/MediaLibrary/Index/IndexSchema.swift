import HearthStore
import MediaModel

/// What a row of the index is. The numbers are stored.
package enum ObjectKind: Int, CaseIterable, Sendable {
    case audio = 1
    case video, photo
    /// A cover, which is served as a thumbnail but never listed.
    case artwork
    /// Something that could not be read. Its row holds the reason.
    case skipped
    case playlist, folder, person, album, genre
    /// The photos taken in one month.
    case month

    package init(_ kind: MediaType.Kind) { self = kind == .audio ? .audio : kind == .video ? .video : .photo }

    /// The kinds that a search can find, in the order in which it lists them.
    package static let searchable: [ObjectKind] = [.person, .album, .genre, .month, .playlist, .folder] + playable
    static let playable: [ObjectKind] = [.audio, .video, .photo]

    var isPlayable: Bool { rawValue <= ObjectKind.photo.rawValue }
}

extension ObjectKind: SQLBindable, CustomStringConvertible {
    package var sqlValue: SQLValue { rawValue.sqlValue }
    /// As SQL spells it.
    package var description: String { String(rawValue) }
}

extension Schema {
    /// `file` repeats the names of its album and artists, so that a page is read without joins. `key` is the folded
    /// title. `file_by_title` covers the usual searches, which so never touch the wide rows. A photo's `albumID` is
    /// its month, and `cluster` joins the tracks in one folder that have the same album title.
    static let index = Schema(
        component: "index",
        migrations: [
            "create": """
            CREATE TABLE file (
                id INTEGER PRIMARY KEY, folder INTEGER NOT NULL, kind INTEGER NOT NULL, name TEXT NOT NULL,
                stamp INTEGER NOT NULL, added INTEGER NOT NULL, problem TEXT, needsProbe INTEGER NOT NULL,
                key TEXT NOT NULL, sortName TEXT NOT NULL, infersOwner INTEGER NOT NULL, isCompilation INTEGER NOT NULL,
                cluster INTEGER, artistID INTEGER, ownerID INTEGER, albumID INTEGER, genreID INTEGER,
                composerID INTEGER, conductorID INTEGER,
                extension TEXT NOT NULL, size INTEGER NOT NULL, hasPicture INTEGER NOT NULL, cover INTEGER,
                subtitles TEXT, title TEXT NOT NULL, artist TEXT, album TEXT, albumArtist TEXT, genre TEXT,
                composer TEXT, conductor TEXT, date TEXT, track INTEGER, disc INTEGER, milliseconds INTEGER,
                bitsPerSecond INTEGER, sampleRate INTEGER, channels INTEGER, bitsPerSample INTEGER,
                width INTEGER, height INTEGER);
            CREATE INDEX file_by_title ON file (kind, key, artistID, ownerID, albumID, genreID);
            CREATE INDEX file_by_folder ON file (folder, kind);
            CREATE INDEX file_by_age ON file (added) WHERE kind <= 3;
            CREATE INDEX file_by_cluster ON file (cluster) WHERE cluster IS NOT NULL;
            CREATE INDEX file_by_album ON file (albumID) WHERE albumID IS NOT NULL;
            CREATE INDEX file_by_artist ON file (artistID, albumID) WHERE artistID IS NOT NULL;
            CREATE INDEX file_by_genre ON file (genreID, albumID) WHERE genreID IS NOT NULL;
            CREATE INDEX file_by_composer ON file (composerID) WHERE composerID IS NOT NULL;
            CREATE INDEX file_by_conductor ON file (conductorID) WHERE conductorID IS NOT NULL;
            CREATE INDEX file_to_probe ON file (id) WHERE needsProbe;

            CREATE TABLE collection (
                id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, title TEXT NOT NULL, key TEXT NOT NULL,
                sortName TEXT NOT NULL, isEmpty INTEGER NOT NULL DEFAULT 0, parent INTEGER, path TEXT,
                artistID INTEGER, genreID INTEGER, artist TEXT, genre TEXT, date TEXT, art INTEGER);
            CREATE INDEX collection_by_name ON collection (kind, sortName, key);
            CREATE INDEX collection_by_parent ON collection (parent) WHERE parent IS NOT NULL;
            CREATE INDEX collection_by_path ON collection (path) WHERE path IS NOT NULL;
            CREATE INDEX collection_by_artist ON collection (artistID) WHERE artistID IS NOT NULL;
            CREATE INDEX collection_by_genre ON collection (genreID) WHERE genreID IS NOT NULL;
            """,
            // Videos are probed again for their subtitles, and MP3 files read again for their true length.
            "subtitles": """
            ALTER TABLE file ADD COLUMN subtitleStreams TEXT;
            UPDATE file SET needsProbe = 1, subtitles = replace(subtitles, '/', '//') WHERE kind = 2;
            UPDATE file SET stamp = 0 WHERE extension = 'mp3';
            """,
        ])
}
