import HearthBase
import HearthStore
import MediaModel
import MediaReading

/// How one folder on the disk differs from what the index holds for it.
struct FolderSurvey {
    private struct Known {
        let kind: Int
        let stamp: Int
        let added: Int
        let beside: Beside
    }

    /// What lies around the media in the folder, and says more of it.
    private struct Surroundings {
        let companions: Companions
        let cueSheets: CueSheets
        /// Nil if there are none.
        let videos: VideoFolder?
        let tagEncoding: String
    }

    private(set) var changes = IndexChanges()
    /// New and changed files, whose tags must be read.
    private(set) var unread: [FileRecord] = []
    private(set) var subfolders: [ScanJob] = []
    /// How many media files are as the index has them.
    private(set) var unchanged = 0

    private let job: ScanJob
    private let rules: ScanRules
    private let id: Int
    private var known: [Int: Known] = [:]
    private var passedOver = PassedOver()

    init(_ job: ScanJob, rules: ScanRules, index: Index) throws {
        self.job = job
        self.rules = rules
        id = StableID.folder(at: job.path)
        let stored = try index.inspect { [id] in try Self.stored(folder: id, in: $0) }
        known = stored.files
        let entries = list()
        let around = surroundings(entries.filter { $0.kind != .link })
        var missing = stored.subfolders
        for entry in entries {
            switch entry.kind {
            case .file: add(entry, around)
            case .link: addLink(entry.name)
            case .folder:
                let path = job.path.appending(component: entry.name)
                guard path != rules.excluded else { continue }
                let isNew = missing.removeValue(forKey: StableID.folder(at: path)) == nil
                if isNew || job.isDeep || Self.drawsOnFolderAbove(entry.name) {
                    subfolders.append(ScanJob(path: path, isDeep: true))
                }
            }
        }
        changes.removedFolders = Array(missing.values)
        changes.removedFiles = Array(known.keys)
        let folder = IndexChanges.Folder(
            path: job.path, isRoot: rules.roots.contains(job.path), cover: picture(around.companions.cover),
            passedOver: passedOver.text, isKnown: stored.folder != nil)
        if stored.folder?.matches(folder) != true { changes.folders = [folder] }
    }

    /// A disc's folder may be using the cover there, and a season's the poster and the `.nfo` file.
    private static func drawsOnFolderAbove(_ name: String) -> Bool {
        DiscLabel(folder: name) != nil || VideoName.season(ofFolder: name) != nil
    }

    private struct KnownFolder {
        let isRoot: Bool
        let cover: Int?
        let passedOver: String?

        func matches(_ folder: IndexChanges.Folder) -> Bool {
            isRoot == folder.isRoot && cover == folder.cover && passedOver == folder.passedOver
        }
    }

    private static func stored(
        folder id: Int, in database: Database
    ) throws -> (files: [Int: Known], subfolders: [Int: String], folder: KnownFolder?) {
        let folder = try database.row("SELECT parent, art, passedOver FROM collection WHERE id = ?", id) {
            KnownFolder(isRoot: $0.int(0) == 0, cover: $0.optionalInt(1), passedOver: $0.optionalText(2))
        }
        let files = try database.rows(
            "SELECT id, kind, stamp, added, cover, subtitles FROM file WHERE folder = ? AND source IS NULL", id
        ) { row in
            let beside = Beside(cover: row.optionalInt(4), subtitles: row.optionalText(5))
            return (row.int(0), Known(kind: row.int(1), stamp: row.int(2), added: row.int(3), beside: beside))
        }
        let subfolders = try database.rows(
            "SELECT id, path FROM collection WHERE parent = ? AND +kind = ?", id, ObjectKind.folder
        ) {
            ($0.int(0), $0.text(1))
        }
        return (Dictionary(files) { $1 }, Dictionary(subfolders) { $1 }, folder)
    }

    private mutating func list() -> [FolderListing.Entry] {
        if rules.roots.contains(job.path), let target = job.path.realPath, target != job.path {
            skip("", because: "It has become a link. To share \(target), add it with --media.")
            return []
        }
        do {
            let listing = try FolderListing(path: job.path)
            for (name, reason) in listing.skipped { skip(name, because: reason) }
            passedOver.addLitter(listing.litterCount)
            return listing.entries
        } catch {
            let advice = error.kind == .notFound ? " If its disk is not mounted, it will be scanned once it is." : ""
            skip("", because: error.message + advice)
            return []
        }
    }

    private func surroundings(_ entries: [FolderListing.Entry]) -> Surroundings {
        let companions = Companions(folder: job.path, entries: entries)
        let hasVideo = entries.contains {
            $0.type?.kind == .video || $0.type == nil && $0.name.fileExtension == NFO.fileExtension
        }
        return Surroundings(
            companions: companions,
            cueSheets: CueSheets(folder: job.path, entries: entries, encodings: rules.tagEncodings),
            videos: hasVideo ? VideoFolder(job.path, entries: entries, companions: companions, rules: rules) : nil,
            tagEncoding: rules.tagEncodings.encoding(of: job.path))
    }

    private mutating func add(_ entry: FolderListing.Entry, _ around: Surroundings) {
        guard let kind = Self.kind(of: entry, beside: around.companions) else { return addOther(entry.name, around) }
        var file = FileRecord(
            id: StableID.file(named: entry.name, in: id), folder: job.path, name: entry.name, kind: kind)
        if kind == .artwork, !Companions.isArtwork(entry.name) { passedOver.addPackaging() }
        file.form = entry.type?.fileExtension
        file.size = entry.size
        file.modified = entry.modified
        // What a file is read with counts as part of it, so that it is read again when that changes.
        file.stamp = entry.stamp &+ kind.rawValue
        if kind == .audio || kind == .video { file.beside.cover = picture(around.companions.cover(for: entry.name)) }
        if kind == .audio {
            file.tagEncoding = around.tagEncoding
            let cueSheet = around.cueSheets.matches[entry.name]
            if let cueSheet { file.context = .cueSheet(cueSheet) }
            file.stamp &+= FileID.hash(around.tagEncoding, seed: cueSheet?.stamp ?? 0)
        } else if kind == .video {
            file.beside.subtitles =
                around.companions.subtitles(for: entry.name).joined(separator: LibraryFile.pathSeparator).nonEmpty
            file.stamp &+= around.videos?.stamp(for: entry.name) ?? 0
        }
        let old = known.removeValue(forKey: file.id)
        if let old, isCurrent(old, stamp: file.stamp) {
            if old.beside != file.beside { changes.neighbours.append((file.id, file.beside)) }
            if kind.isPlayable { unchanged += 1 }
            return
        }
        file.isKnown = old != nil
        file.added = old?.added ?? entry.changed
        if kind == .video, let videos = around.videos { file.context = .video(videos.identity(of: entry.name)) }
        if kind.isPlayable { unread.append(file) } else { changes.files.append(file) }
    }

    private mutating func addOther(_ name: String, _ around: Surroundings) {
        if let problem = around.cueSheets.problems[name] ?? around.videos?.problems[name] {
            return skip(name, because: problem)
        }
        let ending = name.fileExtension
        let isUsed =
            [CueSheet.fileExtension, NFO.fileExtension].contains(ending) || SubtitleFile.extensions.contains(ending)
        if !isUsed { passedOver.addFile(withExtension: ending) }
    }

    /// No link is followed. What one leads to inside the shared folders is listed under its real name anyway.
    private mutating func addLink(_ name: String) {
        let path = job.path.appending(component: name)
        let target: String
        do { target = try path.resolvingLinksBlocking() } catch {
            let failure = Failure(error)
            let reason = failure.kind == .invalid ? "It is a loop of links." : "It is a link to nothing."
            return skip(name, because: failure.kind == .unavailable ? failure.message : reason)
        }
        if job.path.isInside(target), rules.allows(target) {
            skip(name, because: "It is a link that loops back to a folder above it.")
        } else if !rules.allows(target) {
            skip(name, because: "It is a link out of the shared folders. To share \(target), add it with --media.")
        }
    }

    private mutating func skip(_ name: String, because reason: String) {
        var record = FileRecord(id: StableID.file(named: name, in: id), folder: job.path, name: name, kind: .skipped)
        let old = known.removeValue(forKey: record.id)
        record.problem = reason
        record.stamp = StableID.collection(.skipped, key: reason)
        record.isKnown = old != nil
        if old.map({ isCurrent($0, stamp: record.stamp) }) != true { changes.files.append(record) }
    }

    private func isCurrent(_ old: Known, stamp: Int) -> Bool {
        old.stamp == stamp && !(rules.retriesSkipped && old.kind == ObjectKind.skipped.rawValue)
    }

    private func picture(_ path: String?) -> Int? { path.flatMap { rules.allows($0) ? StableID.file(at: $0) : nil } }

    private static func kind(of entry: FolderListing.Entry, beside companions: Companions) -> ObjectKind? {
        guard let type = entry.type else { return PlaylistFile.isPlaylist(path: entry.name) ? .playlist : nil }
        return type.kind == .photo && (Companions.isArtwork(entry.name) || companions.isPackaging(entry.name))
            ? .artwork : ObjectKind(type.kind)
    }
}

/// What a scan may look at.
struct ScanRules: Sendable {
    /// The real paths of the shared folders, none inside another.
    var roots: [String]
    var tagEncodings = TagEncodings()
    /// The library's own cache, which may lie in a shared folder.
    var excluded: String?
    /// Whether files that could not be read get another try though they have not changed.
    var retriesSkipped = false

    func allows(_ path: String) -> Bool { roots.contains(where: path.isInside) }
}
