import HearthBase
import MediaLibrary
import MediaModel
import MediaReading

/// A file or an address that the command line found, with what it read of it.
package struct LocalEntry: Codable, Sendable {
    /// For a file, `url` and `artwork` are paths. Artwork at the file's own path is a picture inside it.
    let track: Track
    let isFile: Bool
    private var streams: [MediaStream]?
    private var subtitles: [SubtitleFile]?
    private var excerpt: Excerpt?
    /// Whether it comes from a saved playlist, where someone else may have put it.
    private var wasSaved: Bool?

    /// An address, to be looked at by the hub.
    package init(address: String, title: String? = nil, duration: Double? = nil) {
        var track = Track(url: address, title: title)
        track.duration = duration
        self.track = track
        isFile = false
    }

    /// Everything that files, folders and playlist files hold, in order. They are read with this process's rights.
    package static func all(in paths: [String], tagEncodings: [String: String] = [:]) async throws -> [LocalEntry] {
        try await LocalMedia.expand(paths, tagEncodings: TagEncodings(tagEncodings)).map { entry in
            switch entry {
            case .remote(let remote):
                LocalEntry(address: remote.location, title: remote.title, duration: remote.duration)
            case .file(let file): LocalEntry(file)
            }
        }
    }

    /// A saved playlist's entries, less the files that have gone or whose disks are away.
    package static func all(saved tracks: [Track]) async throws -> [LocalEntry] {
        var entries: [LocalEntry] = []
        for track in tracks {
            var entry = LocalEntry(saved: track)
            if entry.isFile, track.url.fileAndPart != nil {
                entries += await attempt("Reading \(track.url)") { try await all(in: [track.url]) } ?? []
                continue
            }
            if entry.isFile {
                guard let path = await attempt("Finding \(track.url)", track.url.resolvingLinks) else { continue }
                if track.kind == .video {
                    entry.subtitles = try await Disk.holding(path).run { LocalMedia.subtitles(of: track.url) }
                }
            }
            entries.append(entry)
        }
        return entries
    }

    package init(saved: Track) {
        track = saved
        isFile = saved.url.hasPrefix("/")
        wasSaved = true
    }

    /// Whose rights its address has when `caller` plays it. Having been saved gives it none that it lacked.
    func namer(playedBy caller: Provenance) -> Provenance {
        wasSaved == true && caller == .commandLine ? Provenance(ofSaved: track.url) : caller
    }

    private init(_ file: LocalMedia.File) {
        let details = file.details
        let kind = MediaKind(mimeType: file.type.mimeType) ?? .audio
        var track = Track(url: file.path, kind: kind, title: file.title, mimeType: file.type.mimeType)
        track.artist = details.artist
        track.album = details.album
        track.duration = details.duration
        let own = file.path.wholeFile
        track.artwork =
            details.picture == .frontCover || kind == .image
            ? own : file.cover ?? (details.picture == .other ? own : nil)
        track.sampleRate = kind == .audio ? details.sampleRate : nil
        self.track = track
        isFile = true
        streams = details.streams
        subtitles = file.subtitles
        excerpt = file.excerpt
    }

    /// The files that it needs.
    package var paths: [String] {
        isFile ? [track.url.wholeFile, track.artwork].compactMap(\.self) + (subtitles ?? []).map(\.url) : []
    }

    /// A file's item, whose locations are still paths.
    func item(namedBy namer: Provenance) -> MediaItem {
        var item = MediaItem(MediaRef(.file(path: track.url), namedBy: namer), track: track, streams: streams ?? [])
        item.form.url = track.url.wholeFile
        item.subtitles = subtitles ?? []
        item.excerpt = excerpt
        return item
    }
}
