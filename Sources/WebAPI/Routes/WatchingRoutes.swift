import Hub
import HubHome

extension API {
    static let watching: [any AnyOperation] = [showContinue, listProgress, markWatched, showDetails, showCurrent]

    package struct Marking: Message {
        package var device: String?
        /// Films, episodes, seasons, series or books: their ids, or their paths of titles.
        package var ids: [String]?
        package var paths: [String]?
        package var watched: Bool

        package init(device: String?, ids: [String], paths: [String], watched: Bool) {
            self.device = device
            self.ids = ids
            self.paths = paths
            self.watched = watched
        }
    }

    package struct MarkedCount: Message {
        package let count: Int
    }

    package static let showContinue = Operation<Nothing, Watching.Shelves>(
        "GET /continue", "The films, episodes and books that were left unfinished, and the episodes that come next"
    ) { _, call in
        try await call.hub.household.watching.shelves()
    }

    static let listProgress = Operation<Nothing, [Progress]>("GET /progress", "Every resume point and watched mark") {
        _, call in
        try await call.hub.household.watching.progress()
    }

    package static let markWatched = Operation<Marking, MarkedCount>(
        "POST /devices/{device}/watched", "Mark a library's entries as watched or unwatched"
    ) { input, call in
        MarkedCount(
            count: try await call.hub.household.watching.mark(
                input.device, ids: input.ids ?? [], paths: input.paths ?? [], asWatched: input.watched))
    }

    static let showDetails = Operation<OnEntry, EntryDetails>(
        "GET /devices/{device}/details", "A library's entry with its tracks, and where it goes on"
    ) { input, call in
        try await call.hub.household.watching.details(input.device, id: input.id)
    }

    package static let showCurrent = Operation<OnDevice, CurrentEntry>(
        "GET /devices/{device}/current", "The library's entry that a player is on, and its chapters"
    ) { input, call in
        try await call.hub.household.watching.current(on: input.device)
    }
}
