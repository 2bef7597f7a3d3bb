import HearthBase
import Hub
import HubControl
import HubHome
import MediaModel

extension API {
    static let picks: [any AnyOperation] = [
        findByName, listFavourites, addFavourite, removeFavourite, listHistory, clearHistory,
    ]

    /// One thing to play: give one member, or `library` with `id` or `path`.
    package struct Source: Message {
        package var library: String?
        package var id: String?
        package var path: String?
        /// Of an album, an artist, a film, a series or the like in any library, or of a saved station.
        package var name: String?
        package var station: String?
        package var directoryStation: String?
        /// The id or title of a favourite, or of an entry of the history.
        package var favourite: String?
        package var recent: String?
        package var url: String?

        package init() {}

        /// Nil if it names nothing.
        func wish(of caller: Provenance) throws -> Wish? {
            let wishes: [Wish?] = [
                id.map { .selection(.library(library, ids: [$0], paths: [])) },
                path.map { .selection(.library(library, ids: [], paths: [$0])) }, name.map(Wish.name),
                station.map { .selection(.station($0)) }, directoryStation.map(Wish.directoryStation),
                favourite.map(Wish.favourite), recent.map(Wish.recent),
                url.map { .selection(.entries([LocalEntry(address: $0)], files: [], namedBy: caller)) },
            ]
            let given = wishes.compactMap(\.self)
            guard given.count <= 1 else { throw Failure(.invalid, "Give just one thing to play.") }
            return given.first
        }
    }

    package struct NewFavourite: Message {
        /// Left out, it is what `device` is playing.
        package var source: Source?
        package var device: String?

        package init(source: Source?, device: String?) {
            self.source = source
            self.device = device
        }
    }

    package struct OnFavourite: Message {
        /// Its id or title.
        package var favourite: String

        package init(_ favourite: String) { self.favourite = favourite }
    }

    package struct Naming: Message {
        package var name: String
        package var group: Matches.Group?
        /// Tells albums of one title apart.
        package var artist: String?

        package init(_ name: String, in group: Matches.Group? = nil) {
            self.name = name
            self.group = group
        }
    }

    package static let findByName = Operation<Naming, [LibraryEntry]>(
        "GET /named", "The entries of any library that a name fits best"
    ) { input, call in
        try await call.hub.household.jukebox.finder.entries(called: input.name, in: input.group, by: input.artist)
    }

    package static let listFavourites = Operation<Nothing, [Pick]>(
        "GET /favourites", "List the favourites, the latest first"
    ) {
        _, call in
        try call.hub.household.jukebox.favourites.all(for: call.provenance)
    }

    package static let addFavourite = Operation<NewFavourite, Pick>(
        "POST /favourites", "Make something a favourite, or what a player is playing"
    ) { input, call in
        try await call.hub.household.jukebox.addFavourite(
            input.source?.wish(of: call.provenance), playingOn: input.device, for: call.provenance)
    }

    package static let removeFavourite = Operation<OnFavourite, Pick>(
        "DELETE /favourites/{favourite}", "Remove a favourite"
    ) {
        input, call in
        try call.hub.household.jukebox.favourites.remove(input.favourite, for: call.provenance)
    }

    package static let listHistory = Operation<Nothing, [Pick]>(
        "GET /history", "List what was played, the latest first"
    ) {
        _, call in
        try call.hub.household.jukebox.history.all(for: call.provenance)
    }

    package static let clearHistory = Operation<Nothing, Nothing>("DELETE /history", "Forget what was played") {
        _, call in
        try call.hub.household.jukebox.history.clear()
        return Nothing()
    }
}
