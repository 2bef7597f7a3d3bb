import HearthStore
import MediaModel

/// What a row of the index is. The numbers are stored.
package enum ObjectKind: Int, CaseIterable, Sendable {
    /// Sound that plays, and is listed through others: a CD image or a book that is listed as its parts, and a song
    /// that is also kept in a better format.
    case spare = -1
    /// An audiobook's file or chapter.
    case spoken
    /// Music.
    case audio
    case video, photo
    /// A cover, which is served as a thumbnail but never listed.
    case artwork
    /// Something that could not be read. Its row holds the reason.
    case skipped
    case playlist, folder, person, album, genre
    /// The photos taken in one month.
    case month
    case book, series, season

    package init(_ kind: MediaType.Kind) { self = kind == .audio ? .audio : kind == .video ? .video : .photo }

    /// The kinds that a search can find, in the order in which it lists them.
    package static let searchable: [ObjectKind] =
        [.person, .album, .genre, .book, .series, .season, .month, .playlist, .folder] + playable
    package static let playable: [ObjectKind] = [.audio, .video, .photo, .spoken]

    var isPlayable: Bool { rawValue <= ObjectKind.photo.rawValue }
}

extension ObjectKind: SQLBindable, CustomStringConvertible {
    package var sqlValue: SQLValue { rawValue.sqlValue }
    /// As SQL spells it.
    package var description: String { String(rawValue) }
}

extension Schema {
    /// `file` repeats the names of its album and artists, so that a page is read without joins. `key` is the folded
    /// title. `file_by_title` covers the usual searches, which so never touch the wide rows. `cluster` joins the
    /// tracks in one folder that have the same album title. `prime` is the better file of the same song, and `source`
    /// the file that holds a part. `sortName` is made from a file's name, and `sortTitle` from its title.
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
            // Every file is read again. Until then, its row is listed as it was.
            "fuller tags": """
            ALTER TABLE file ADD COLUMN sortTitle TEXT;
            ALTER TABLE file ADD COLUMN albumSort TEXT;
            ALTER TABLE file ADD COLUMN members TEXT;
            ALTER TABLE file ADD COLUMN musicBrainz TEXT;
            ALTER TABLE file ADD COLUMN release INTEGER;
            ALTER TABLE file ADD COLUMN originalDate TEXT;
            ALTER TABLE file ADD COLUMN pack INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE file ADD COLUMN prime INTEGER;
            ALTER TABLE file ADD COLUMN source INTEGER;
            ALTER TABLE file ADD COLUMN excerpt TEXT;
            ALTER TABLE file ADD COLUMN isSpoken INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE file ADD COLUMN sortNames TEXT;
            ALTER TABLE file ADD COLUMN label TEXT;
            ALTER TABLE file ADD COLUMN isNamed INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE file ADD COLUMN isFilm INTEGER NOT NULL DEFAULT 0;
            DROP INDEX file_by_title;
            UPDATE file SET stamp = 0, sortTitle = iif(kind = 2, sortName, key), needsProbe = needsProbe AND kind = 2;
            CREATE INDEX file_by_title ON file (kind, sortTitle, key, artistID, ownerID, albumID, genreID);
            CREATE INDEX file_without_owner ON file (cluster) WHERE infersOwner AND cluster IS NOT NULL;
            CREATE INDEX file_by_prime ON file (prime) WHERE prime IS NOT NULL;
            CREATE INDEX file_by_source ON file (source) WHERE source IS NOT NULL;
            CREATE INDEX file_by_label ON file (label) WHERE label IS NOT NULL;

            ALTER TABLE collection ADD COLUMN originalDate TEXT;
            ALTER TABLE collection ADD COLUMN musicBrainz TEXT;
            ALTER TABLE collection ADD COLUMN family INTEGER;
            ALTER TABLE collection ADD COLUMN passedOver TEXT;
            CREATE INDEX collection_by_family ON collection (family) WHERE family IS NOT NULL;

            CREATE TABLE member (part INTEGER NOT NULL, whole INTEGER NOT NULL, PRIMARY KEY (part, whole)) WITHOUT ROWID;
            CREATE INDEX member_by_whole ON member (whole);
            """,
        ])
}
