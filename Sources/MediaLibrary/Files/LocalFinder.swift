import Glibc
import HearthBase
import HearthStore
import MediaModel
import MediaReading

/// The part of `LocalMedia` that looks at the disk: which files some paths stand for.
struct LocalFinder: Sendable {
    struct Group {
        enum Source { case named, folder, playlist }

        let source: Source
        let entries: [LocalMedia.Entry]
    }

    private(set) var groups: [Group] = []
    /// What was left out, and why.
    private(set) var notes: [String] = []
    private let encodings: TagEncodings
    private var count = 0
    private var surroundings: [String: (companions: Companions, cueSheets: CueSheets)] = [:]

    init(_ paths: [String], encodings: TagEncodings) throws {
        self.encodings = encodings
        for given in paths {
            let whole = try given.wholeFile.resolvingLinksBlocking()
            let path = given.fileAndPart.map { whole.appending(part: $0.number) } ?? whole
            if try Disk.holding(path).runBlocking({ Self.isFolder(path) }) {
                try addFolder(path)
            } else if PlaylistFile.isPlaylist(path: path) {
                try addPlaylist(path)
            } else if path.fileExtension == CueSheet.fileExtension {
                try addCueSheet(path)
            } else if let file = file(at: path) ?? file(at: given) {
                try add([file], from: .named)
            } else {
                let known = MediaType.all.map(\.fileExtension).joined(separator: ", ")
                throw Failure(.unsupported, "\(given) is not a media file.", hint: "These can be played: \(known).")
            }
        }
    }

    private static func isFolder(_ path: String) -> Bool {
        var status = stat()
        return stat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFDIR
    }

    private mutating func addFolder(_ root: String) throws {
        var waiting = [root]
        var seen = Set<String>()
        var found = [[LocalMedia.Entry]]()
        var total = count
        while let folder = waiting.popLast() {
            guard seen.insert(folder).inserted else { continue }
            let listing: FolderListing
            do { listing = try FolderListing(path: folder) } catch {
                guard folder != root else { throw error.concerning(folder) }
                notes.append("Skipped \(error.concerning(folder))")
                continue
            }
            notes += listing.skipped.map { "Skipped \(folder.appending(component: $0.name)): \($0.reason)" }
            let sorted = listing.entries.map { (key: $0.name.fileStem.naturalSortKey, entry: $0) }
                .sorted { ($0.key, $0.entry.name) < ($1.key, $1.entry.name) }.map(\.entry)
            let paths = { (entries: [FolderListing.Entry]) in entries.map { folder.appending(component: $0.name) } }
            found.append(paths(sorted.filter { $0.kind != .folder }).compactMap { file(at: $0) })
            let subfolders = sorted.filter { entry in
                let mayLinkToFolder = entry.kind == .link && entry.name.fileExtension.isEmpty
                return entry.kind == .folder || mayLinkToFolder
            }
            waiting += paths(subfolders).compactMap(\.realPath).filter { !folder.isInside($0) }.reversed()
            notes += (surroundings[folder]?.cueSheets.problems ?? [:]).map {
                "Skipped \(folder.appending(component: $0)): \($1)"
            }.sorted()
            total += found.last?.count ?? 0
            try Limits.checkPlaylist(count: total)
        }
        // Pictures among music are covers and booklets, and make a slide show only where there is no music.
        let hasMusic = found.joined().contains { $0.file?.type.kind == .audio }
        let hasVideo = found.joined().contains { $0.file?.type.kind == .video }
        let posters = Set(found.joined().compactMap(\.file?.cover))
        for entries in found {
            let wanted = entries.filter { entry in
                guard let file = entry.file, file.type.kind == .photo else { return true }
                guard !hasMusic else { return false }
                let isArtwork = posters.contains(file.path) || Companions.isArtwork(file.path)
                return !(hasVideo && isArtwork)
            }
            try add(wanted, from: .folder)
        }
    }

    private mutating func addPlaylist(_ path: String) throws {
        var locator = PlaylistLocator(playlist: path)
        let playlist = try Disk.holding(path).runBlocking { try PlaylistFile.read(OpenFile(path: path), named: path) }
        let advice = playlist.encodingAdvice.map { " " + $0 } ?? ""
        let entries = playlist.entries.compactMap { entry -> LocalMedia.Entry? in
            if entry.isRemote { return LocalMedia.Entry.remote(entry) }
            guard var found = locator.locate(entry.location).flatMap({ file(at: $0)?.file }) else {
                notes.append("Skipped \(entry.location) in \(path): no such media file.\(advice)")
                return nil
            }
            found.listedTitle = entry.title
            return .file(found)
        }
        try add(entries, from: .playlist)
    }

    private mutating func addCueSheet(_ path: String) throws {
        let folder = path.parentFolder
        let entries = FolderListing.entries(in: folder).filter { $0.type != nil || $0.name == path.fileName }
        let sheets = CueSheets(folder: folder, entries: entries, encodings: encodings)
        if let problem = sheets.problems[path.fileName] { throw Failure(.invalid, problem).concerning(path) }
        let named = sheets.matches.sorted { ($0.value.parts[0].number, $0.key) < ($1.value.parts[0].number, $1.key) }
        let files = named.compactMap { name, match -> LocalMedia.Entry? in
            guard var found = file(at: folder.appending(component: name))?.file else { return nil }
            found.cueSheet = match
            return .file(found)
        }
        try add(files, from: .folder)
    }

    private mutating func file(at path: String) -> LocalMedia.Entry? {
        guard let type = MediaType(path: path.wholeFile) else { return nil }
        let folder = path.parentFolder
        let name = path.wholeFile.fileName
        let (beside, cueSheets) = surroundings[folder] ?? look(in: folder)
        surroundings[folder] = (beside, cueSheets)
        let subtitles = type.kind == .video ? beside.subtitleFiles(for: name) : []
        let cover = type.kind == .photo ? nil : beside.cover(for: name)
        return .file(
            LocalMedia.File(
                path: path, type: type, cover: cover, subtitles: subtitles, cueSheet: cueSheets.matches[name]))
    }

    private func look(in folder: String) -> (Companions, CueSheets) {
        let entries = FolderListing.entries(in: folder)
        return (
            Companions(folder: folder, entries: entries),
            CueSheets(folder: folder, entries: entries, encodings: encodings)
        )
    }

    private mutating func add(_ entries: [LocalMedia.Entry], from source: Group.Source) throws {
        count += entries.count
        try Limits.checkPlaylist(count: count)
        groups.append(Group(source: source, entries: entries))
    }
}
