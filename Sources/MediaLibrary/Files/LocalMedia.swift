import HearthBase
import HearthStore
import MediaModel
import MediaReading

/// Turns the files, folders and playlists that someone names into things to play.
package enum LocalMedia {
    package struct File: Equatable, Sendable {
        /// The real path. That of a CD image's track ends in its number.
        package var path: String
        package var type: MediaType
        package var details = MediaDetails()
        /// The path of a picture beside it.
        package let cover: String?
        /// A video's subtitles by their paths, best first.
        package let subtitles: [SubtitleFile]
        /// What the playlist that led to it calls it.
        var listedTitle: String?
        var cueSheet: CueSheets.Match?
        /// Set for a track of a CD image.
        package var excerpt: Excerpt?

        package var title: String { details.title ?? listedTitle ?? path.fileStem }

        /// Itself with what was read of it; or, for a CD image, its tracks or the one that its path names.
        /// A book stays whole, so that it resumes where it was left.
        fileprivate func entries(with reading: Reading) throws(Failure) -> [Entry] {
            var whole = self
            whole.details = try reading.get()
            cueSheet?.describe(&whole.details)
            let wanted = path.fileAndPart?.number
            let tracks = whole.details.tracks(ofFileNamed: path.fileStem).filter { wanted ?? $0.number == $0.number }
            guard wanted == nil || !tracks.isEmpty else { throw Failure(.notFound, "The file has no such track.") }
            guard wanted != nil || !tracks.isEmpty && !whole.details.isSpoken else { return [.file(whole)] }
            return tracks.map { number, excerpt, details in
                var track = whole
                track.path = path.wholeFile.appending(part: number)
                track.type = MediaType(extension: Excerpt.fileExtension) ?? type
                track.details = details
                track.excerpt = excerpt
                return .file(track)
            }
        }
    }

    package enum Entry: Equatable, Sendable {
        case file(File)
        /// An address that a playlist holds.
        case remote(PlaylistFile.Entry)
    }

    /// How many videos of one request are probed for their length before their turn comes.
    package static let mostProbes = 4

    /// The subtitle files of a video, best first.
    /// It blocks.
    package static func subtitles(of path: String) -> [SubtitleFile] {
        Companions(listing: path.parentFolder).subtitleFiles(for: path.fileName)
    }

    /// Everything that `paths` name, in order, with its tags.
    ///
    /// A folder gives its files, in disc and track order if they are one album and in natural order otherwise, and
    /// then its subfolders. A path that is missing or not media is an error. A damaged file is left out and `skipped`
    /// is told why, unless it is the only one.
    ///
    /// - Parameter probe: Finds the length of the first few videos. The hub does that itself for what it plays.
    package static func expand(
        _ paths: [String], tagEncodings: TagEncodings = TagEncodings(), probe: MediaProbe? = nil,
        skipped: (String) -> Void = { Log.complain($0) }
    )
        async throws -> [Entry]
    {
        let disk = Disk.holding(try await paths.first?.wholeFile.resolvingLinks() ?? "/")
        let found = try await disk.run { try LocalFinder(paths, encodings: tagEncodings) }
        for note in found.notes { skipped(note) }
        let files = found.groups.flatMap(\.entries).compactMap(\.file)
        var readings = try await read(files, tagEncodings: tagEncodings, probe: probe)[...]
        var entries: [Entry] = []
        for group in found.groups {
            var kept: [Entry] = []
            for entry in group.entries {
                guard let file = entry.file, let reading = readings.popFirst() else {
                    kept.append(entry)
                    continue
                }
                do {
                    kept += try file.entries(with: reading)
                } catch {
                    guard group.source != .named || found.groups.count > 1 else { throw error.concerning(file.path) }
                    skipped("Skipped \(error.concerning(file.path))")
                }
            }
            entries += group.source == .folder ? inAlbumOrder(kept) : kept
        }
        guard !entries.isEmpty else {
            throw Failure(.notFound, "There is nothing to play in \(paths.joined(separator: ", ")).")
        }
        return entries
    }

    private static func read(_ files: [File], tagEncodings: TagEncodings, probe: MediaProbe?) async throws -> [Reading]
    {
        let readers = TagReaders()
        // Of a film only the first bytes are compared, which is not worth a child process.
        var readings: [Reading] = []
        for file in files.prefix(while: { $0.type.kind == .video }) {
            guard await attempt("Reading \(file.path)", { try await MediaParser.beginsAsVideo(file.path) }) == true
            else { break }
            readings.append(.success(MediaDetails()))
        }
        for start in stride(from: readings.count, to: files.count, by: TagReaders.batchSize) {
            let batch = files[start...].prefix(TagReaders.batchSize)
            readings += try await readers.read(batch.map { ReadingRequest($0.path.wholeFile, encodings: tagEncodings) })
        }
        guard let probe else { return readings }
        var probed: [(index: Int, details: MediaDetails)] = []
        for (index, file) in files.enumerated().filter({ StreamProbe.isNeeded(for: $1.type) }).prefix(mostProbes) {
            guard case .success(let details) = readings[index] else { continue }
            let found = await attempt("Probing \(file.path)") {
                try await StreamProbe.complete(details, of: OpenFile.opening(file.path), by: probe).details
            }
            if let found { probed.append((index, found)) }
        }
        let titles = StreamProbe.titles(ofFiles: probed.map { (files[$0.index].path, $0.details.title) })
        for (var found, title) in zip(probed, titles) {
            found.details.title = title
            readings[found.index] = .success(found.details)
        }
        return readings
    }

    /// A song that lies there in two formats is played once, in the better.
    private static func inAlbumOrder(_ entries: [Entry]) -> [Entry] {
        let files = entries.compactMap(\.file)
        guard files.allSatisfy({ $0.details.track != nil && $0.details.album == files.first?.details.album }) else {
            return entries
        }
        let tracks = files.enumerated().map { place, file in
            AlbumEditions.Track(
                id: place, folder: "", cluster: 0, disc: file.details.disc, number: file.details.track,
                title: file.title.folded, fileExtension: file.path.wholeFile.fileExtension,
                milliseconds: file.details.milliseconds,
                quality: SoundQuality(file.details, isPart: file.excerpt != nil))
        }
        let primes = AlbumEditions.Edition(key: "", packs: [tracks]).primes
        return tracks.filter { primes[$0.id] == nil }
            .sorted { ($0.disc ?? 1, $0.number ?? 0) < ($1.disc ?? 1, $1.number ?? 0) }.map { .file(files[$0.id]) }
    }
}

extension LocalMedia.Entry {
    package var file: LocalMedia.File? { if case .file(let file) = self { file } else { nil } }
}
