import HearthBase
import HubControl
import HubCore
import MediaLibrary
import MediaModel

/// What the page of a film, an episode, a series or a book shows.
package struct EntryDetails: Codable, Sendable {
    package let entry: LibraryEntry
    /// Where it goes on, if it has been begun.
    package let next: Continuation?
    /// For a video that can be read.
    package let tracks: TrackMenu?
}

/// What a player is on, beyond its status.
package struct CurrentEntry: Codable, Sendable {
    /// For a file that the hub's own library has.
    package let entry: LibraryEntry?
    /// Whether it goes on where it was left, as a film or a book does.
    package let resumes: Bool
    package let chapters: [Chapter]
}

extension Watching {
    package func details(_ wanted: String?, id: String) async throws -> EntryDetails {
        let entry = try await playback.libraries.entry(wanted, id: id).entry
        let tracks = await attempt("Reading the tracks of \(entry.title)") { () -> TrackMenu? in
            guard entry.kind == MediaKind.video.rawValue,
                let item = try await playback.libraries.items(entry.library, ids: [id], paths: []).items.first
            else { return nil }
            return try await playback.tracks(of: item)
        }
        return EntryDetails(entry: entry, next: try await continuation(of: entry), tracks: tracks)
    }

    package func current(on player: String?) async throws -> CurrentEntry {
        let item = try await playback.currentItem(on: player)
        var entry: LibraryEntry?
        var chapters: [Chapter] = []
        if let file = item.fileID {
            entry = try await ownEntry(.file(file))
            chapters = try await library.chapters(in: file)
        }
        if chapters.isEmpty {
            chapters = await attempt("Reading chapters") { try await playback.chapters(of: item) } ?? []
        }
        let resumes = item.isResumed(lasting: item.info.duration) || entry?.category == .chapter
        return CurrentEntry(entry: entry, resumes: resumes, chapters: chapters)
    }
}
