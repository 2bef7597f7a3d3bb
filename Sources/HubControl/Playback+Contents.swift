import HearthBase
import HubCore
import MediaConversion
import MediaModel

/// What is inside a film or a book.
extension Playback {
    /// The entry that a player is on, if the hub can fetch it.
    package func currentItem(on wanted: String?) async throws -> MediaItem {
        try await using(wanted) { session, _ in
            _ = try await session.status()
            if let station = try await session.stationBesideQueue() { return station }
            return try await Self.currentItem(of: session.queue, session.report)
        }
    }

    /// Empty unless there are several.
    package func chapters(of item: MediaItem) async throws -> [Chapter] {
        guard item.isResumed(lasting: item.info.duration) else { return [] }
        let located = services.core.libraryOrigins.following(try await services.files.revived(item))
        let input = try await services.sources.input(at: located.form.url, headers: located.form.headers)
        let chapters = try await services.sources.info(of: input, withTimeline: false).chapters ?? []
        return chapters.count > 1 ? chapters : []
    }

    /// The sound tracks and subtitles of an item, and those that would be played.
    package func tracks(of item: MediaItem) async throws -> TrackMenu {
        try await negotiatorForAnyTV.selection(of: item).menu
    }
}
