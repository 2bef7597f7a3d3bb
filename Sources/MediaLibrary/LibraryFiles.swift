import HearthBase
import HearthStore
import MediaModel
import MediaReading

/// From ids to the files behind them. Nothing outside the shared folders can be reached this way.
extension Library {
    /// Opens a track, video or photo. For one that is an excerpt, it is the file that holds it.
    package func open(_ id: Int) async throws -> (file: OpenFile, entry: LibraryFile) {
        let (path, entry) = try await locate(id)
        guard let entry else { throw Failure.noObject }
        return (try await OpenFile.opening(shared: path), entry)
    }

    /// One of a video's subtitle files, by its place in `LibraryFile.subtitles`, as SRT.
    package func subtitles(of id: Int, number: Int) async throws -> String {
        let (path, entry) = try await locate(id)
        guard number >= 0, case .file(let name) = entry?.subtitles.dropFirst(number).first?.source else {
            throw Failure.noObject
        }
        let file = try await OpenFile.opening(shared: path.parentFolder.appending(component: name))
        return try await Subtitles.srt(of: file, named: name)
    }

    /// The thumbnail that an object's `art` names.
    package func thumbnail(of id: Int, size: Thumbnails.Size) async throws -> [UInt8] {
        let (path, entry) = try await locate(id)
        let file = try await OpenFile.opening(shared: path)
        // A tenth of the way in is past most title cards.
        let seconds = entry?.type.kind == .video ? min((entry?.details.duration ?? 0) / 10, 300) : 0
        return try await thumbnails.jpeg(of: file, name: String(id, radix: 16), size: size, at: seconds)
    }

    /// What playing an object comes to: a file itself, or everything in and below a container, in order.
    package func items(in id: ObjectID) async throws -> [PlaylistItem] {
        try await query { catalog in
            var items = [PlaylistItem]()
            var waiting = [id]
            while let next = waiting.popLast() {
                switch try catalog.objects([next]).first {
                case nil: if next == id { throw Failure.noObject }
                case .link(_, _, let item): items.append(item)
                case .container(let container):
                    // An album's folder often holds a playlist of the same tracks.
                    let isAskedFor = next == id || id == .view(.playlists)
                    if container.kind == .playlist, !isAskedFor { continue }
                    // These views list every file several times over.
                    let repeated: [ObjectID: LibraryView] = [
                        .view(.root): .folders, .view(.music): .tracks, .view(.photos): .allPhotos,
                    ]
                    waiting += try catalog.children(of: repeated[next].map(ObjectID.view) ?? next).reversed()
                case .file(let file):
                    guard let path = try Self.path(of: file.id, in: catalog.database) else { continue }
                    items.append(PlaylistItem(path: path, title: file.title, type: file.type, details: file.details))
                }
                try Limits.checkPlaylist(count: items.count)
            }
            return items
        }
    }

    /// For each path, its entry in the library if it has one at present.
    package func files(at paths: [String]) async throws -> [LibraryFile?] {
        try await query { catalog in try paths.map { try catalog.file(StableID.file(at: $0)) } }
    }

    package func totals() async throws -> LibraryTotals {
        try await query { catalog in
            let database = catalog.database
            func count(_ kind: ObjectKind) throws -> Int { try catalog.count([Selection(kind)]) }
            let query = """
                SELECT iif(name = '', path, path || '/' || name), problem FROM file JOIN collection ON collection.id = folder
                WHERE file.kind = \(ObjectKind.skipped) ORDER BY 1 LIMIT 1000
                """
            let problems = try database.rows(query) { LibraryTotals.Problem(path: $0.text(0), reason: $0.text(1)) }
            return try LibraryTotals(
                tracks: count(.audio), videos: count(.video), photos: count(.photo), audiobooks: count(.book),
                skipped: count(.skipped), problems: problems, leftOut: Self.omissions(in: database))
        }
    }

    /// The skipped files go by the first sentence of their reason, since the rest may name a path.
    private static func omissions(in database: Database) throws -> [LibraryTotals.Omission] {
        let skipped = try database.rows(
            """
            SELECT substr(problem, 1, instr(problem || ' . ', '. ')), count(*) FROM file WHERE kind = \(ObjectKind.skipped)
            GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 100
            """
        ) { LibraryTotals.Omission(reason: $0.text(0), count: $0.int(1)) }
        var passedOver = PassedOver()
        try database.forEach("SELECT passedOver FROM collection WHERE passedOver NOTNULL", []) {
            passedOver.add(text: $0.text(0))
        }
        return skipped + passedOver.reasons
    }

    /// For each id that is a chapter: the book's file that holds it, and where it begins there, in seconds.
    package func chapters(among ids: [Int]) async throws -> [Int: (file: Int, start: Double)] {
        try await query { catalog in
            let query =
                "SELECT source, excerpt FROM file WHERE id = ? AND kind = \(ObjectKind.spoken) AND source NOTNULL"
            return try ids.reduce(into: [:]) { chapters, id in
                chapters[id] = try catalog.database.row(query, id) { ($0.int(0), Excerpt($0.text(1))?.start ?? 0) }
            }
        }
    }

    /// Those of these files that belong to a book.
    package func spokenFiles(among ids: [Int]) async throws -> Set<Int> {
        try await query { catalog in
            let query = "SELECT 1 FROM file WHERE id = ? AND isSpoken"
            return Set(try ids.filter { try catalog.database.row(query, $0) { _ in true } != nil })
        }
    }

    /// The chapters of a book's file, as they are listed. They may come from a cue sheet.
    package func chapters(in file: Int) async throws -> [Chapter] {
        try await query { catalog in
            try catalog.database.rows("SELECT title, excerpt FROM file WHERE source = ? ORDER BY track", file) {
                Chapter(title: $0.text(0), start: Excerpt($0.text(1))?.start ?? 0)
            }
        }
    }

    private func locate(_ id: Int) async throws -> (path: String, entry: LibraryFile?) {
        let (path, entry) = try await query { (try Self.path(of: id, in: $0.database), try $0.file(id)) }
        // A folder stops being served the moment it is unshared, before the index has caught up.
        guard let path, scanner.rules.allows(path) else { throw Failure.noObject }
        return (path.wholeFile, entry)
    }

    private static func path(of id: Int, in database: Database) throws -> String? {
        let query =
            "SELECT path, name FROM file JOIN collection ON collection.id = folder WHERE file.id = ? AND file.kind <= ?"
        return try database.row(query, id, ObjectKind.artwork) { $0.text(0).appending(component: $0.text(1)) }
    }
}
