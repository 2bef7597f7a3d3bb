import HearthBase
import MediaModel

/// Turns the files, folders and playlists that someone names into things to play.
package enum LocalMedia {
    package struct File: Equatable, Sendable {
        /// The real path.
        package let path: String
        package let type: MediaType
        package var details = MediaDetails()
        /// The path of a picture beside it.
        package let cover: String?
        /// A video's subtitles by their paths, best first.
        package let subtitles: [SubtitleFile]
        /// What the playlist that led to it calls it.
        var listedTitle: String?

        package var title: String { details.title ?? listedTitle ?? path.fileStem }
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
        _ paths: [String], probe: MediaProbe? = nil, skipped: (String) -> Void = { Log.complain($0) }
    )
        async throws -> [Entry]
    {
        let disk = Disk.holding(try await paths.first?.resolvingLinks() ?? "/")
        let found = try await disk.run { try LocalFinder(paths) }
        for note in found.notes { skipped(note) }
        let files = found.groups.flatMap(\.entries).compactMap(\.file)
        var readings = try await read(files, probe: probe)[...]
        var entries: [Entry] = []
        for group in found.groups {
            var kept: [Entry] = []
            for entry in group.entries {
                guard var file = entry.file, let reading = readings.popFirst() else {
                    kept.append(entry)
                    continue
                }
                do {
                    file.details = try reading.get()
                    kept.append(.file(file))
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

    private static func read(_ files: [File], probe: MediaProbe?) async throws -> [Reading] {
        // Of a video only the first bytes are compared, which is not worth a child process.
        let readers = files.allSatisfy { $0.type.kind == .video } ? TagReaders(command: nil) : TagReaders()
        var readings: [Reading] = []
        for start in stride(from: 0, to: files.count, by: TagReaders.batchSize) {
            readings += try await readers.read(files[start...].prefix(TagReaders.batchSize).map(\.path))
        }
        guard let probe else { return readings }
        for (index, file) in files.enumerated().filter({ StreamProbe.isNeeded(for: $1.type) }).prefix(mostProbes) {
            guard case .success(let details) = readings[index] else { continue }
            let probed = await attempt("Probing \(file.path)") {
                try await StreamProbe.complete(details, of: OpenFile.opening(file.path), type: file.type, by: probe)
            }
            readings[index] = .success(probed ?? details)
        }
        return readings
    }

    private static func inAlbumOrder(_ entries: [Entry]) -> [Entry] {
        let tags = entries.compactMap(\.file?.details)
        guard tags.allSatisfy({ $0.track != nil && $0.album == tags.first?.album }) else { return entries }
        return zip(entries, tags).sorted { ($0.1.disc ?? 1, $0.1.track ?? 0) < ($1.1.disc ?? 1, $1.1.track ?? 0) }.map(
            \.0)
    }
}

extension LocalMedia.Entry {
    package var file: LocalMedia.File? { if case .file(let file) = self { file } else { nil } }
}
