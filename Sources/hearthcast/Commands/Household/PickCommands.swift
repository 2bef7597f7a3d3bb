import HearthBase
import HubControl
import HubHome
import HubLocal
import WebAPI

extension Command {
    static let picks = [
        shuffleMusic, listFavourites, addFavourite, playFavourite, removeFavourite, listHistory, playRecent,
        clearHistory,
    ]

    private static let shuffleMusic = Command(
        "shuffle", "[NAME...]", summary: "Shuffle an artist, a genre, or with no name all the shared music",
        examples: ["shuffle -d kitchen", "shuffle jazz", "shuffle joni mitchell"]
    ) { invocation in
        var how = API.Playing(device: invocation.device)
        how.shuffle = true
        how.name = invocation.phrase.nonEmpty
        if how.name == nil {
            guard try await invocation.hasHub(), let own = try await invocation.call(API.showMedia, Nothing()).library
            else {
                throw Failure(
                    .conflict, "The shared music needs a running hub.", hint: "Start one with `hearthcast serve`.")
            }
            how.library = own
            how.ids = ["tracks"]
        }
        try await invocation.showAndAttend(invocation.call(API.play, how))
    }

    private static let listFavourites = Command(
        "favourite", summary: "List the favourites; add, play or remove one", examples: ["favourite"]
    ) { invocation in
        let picks = try await invocation.call(API.listFavourites, Nothing())
        if picks.isEmpty { Log.note("There are no favourites. Add one with `hearthcast favourite add NAME`.") }
        try invocation.show(picks, or: table(picks.map(\.row)))
    }

    private static let addFavourite = Command(
        "favourite add", "[NAME...]",
        summary: "Make an album, a film, a station or the like a favourite, or with no name what is playing",
        options: [.fromLibrary], examples: ["favourite add Blue", "favourite add -d kitchen"]
    ) { invocation in
        let new = API.NewFavourite(source: invocation.source(invocation.arguments), device: invocation.device)
        let pick = try await invocation.call(API.addFavourite, new)
        try invocation.show(pick, or: ["\(pick.title) is a favourite."])
    }

    private static let playFavourite = Command(
        "favourite play", "NAME...", summary: "Play a favourite, by its name or number",
        examples: ["favourite play jazz -d kitchen"]
    ) { invocation in
        var how = API.Playing(device: invocation.device)
        how.favourite = invocation.phrase
        try await invocation.showAndAttend(invocation.call(API.play, how))
    }

    private static let removeFavourite = Command(
        "favourite remove", "NAME...", summary: "Remove a favourite", examples: ["favourite remove Blue"]
    ) { invocation in
        let pick = try await invocation.call(API.removeFavourite, API.OnFavourite(invocation.phrase))
        try invocation.show(pick, or: ["\(pick.title) is no longer a favourite."])
    }

    private static let listHistory = Command(
        "history", summary: "List what was played, the latest first", examples: ["history"]
    ) { invocation in
        let picks = try await invocation.call(API.listHistory, Nothing())
        if picks.isEmpty { Log.note("Nothing has been played yet.") }
        try invocation.show(picks, or: table(picks.map(\.row)))
    }

    private static let playRecent = Command(
        "history play", "NAME...", summary: "Play something again, by its name or number", examples: ["history play 12"]
    ) { invocation in
        let wanted = invocation.phrase
        let pick = try await invocation.call(API.listHistory, Nothing()).one(
            wanted, what: "entry of the history", listedBy: "history")
        var how = API.Playing(device: invocation.device)
        // A file is opened with the user's own rights.
        if let path = pick.path { return try await invocation.play([path], how) }
        how.recent = pick.id.map(String.init)
        try await invocation.showAndAttend(invocation.call(API.play, how))
    }

    private static let clearHistory = Command(
        "history clear", summary: "Forget what was played", examples: ["history clear"]
    ) { invocation in
        try invocation.show(await invocation.call(API.clearHistory, Nothing()), or: ["The history is empty."])
    }
}

extension Pick {
    fileprivate var row: [String] {
        [id.map(String.init) ?? "", title, artist == title ? "" : artist ?? "", category?.rawValue ?? kind]
    }
}
