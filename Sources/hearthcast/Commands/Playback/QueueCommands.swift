import HearthBase
import HubControl
import HubCore
import WebAPI

extension Command {
    static let queue = [
        showQueue, addToQueue, jump, moveEntry, removeEntries, clearQueue, undo, shuffle, repeats, gapless, saveQueue,
    ]

    private static let showQueue = Command(
        "queue", summary: "List a player's queue; add to it, change it or save it", examples: ["queue -d kitchen"]
    ) { invocation in
        let page = try await invocation.call(
            API.showQueue, API.QueueStretch(device: invocation.device, count: Limits.queueEntries))
        if page.total == 0 { Log.note("The queue is empty.") }
        let rows = page.entries.enumerated().map { index, entry in
            [
                index == page.current ? ">" : "", String(index + 1), entry.title, entry.artist ?? "",
                entry.duration.map(clockTime) ?? "",
            ]
        }
        try invocation.show(page, or: table(rows))
    }

    private static let addToQueue = Command(
        "queue add", "NAME|FILE|FOLDER|PLAYLIST|URL...", summary: "Add to the end of the queue",
        options: [.fromLibrary, Option("next", help: "Put it after the current entry instead")],
        examples: ["queue add ~/Music/Blue", "queue add --next --from nas 'Music/Albums/Blue'"]
    ) { invocation in
        var how = API.Playing(device: invocation.device)
        how.when = invocation.has("next") ? .next : .last
        try await invocation.play(invocation.arguments, how)
    }

    private static let jump = Command(
        "queue play", "N", summary: "Play the entry at a place", examples: ["queue play 3"]
    ) { invocation in
        let jump = API.QueueJump(device: invocation.device, index: try places(in: invocation)[0])
        try await invocation.showAndAttend(invocation.call(API.jumpInQueue, jump))
    }

    private static let moveEntry = Command(
        "queue move", "FROM TO", summary: "Move an entry to another place", examples: ["queue move 7 2"]
    ) { invocation in
        let places = try places(in: invocation)
        try invocation.show(
            await invocation.call(
                API.moveInQueue, API.QueueMove(device: invocation.device, from: places[0], to: places[1])))
    }

    private static let removeEntries = Command(
        "queue remove", "N...", summary: "Remove entries", examples: ["queue remove 2 5"]
    ) { invocation in
        let removal = API.QueueRemoval(device: invocation.device, indexes: try places(in: invocation))
        try await invocation.showAndAttend(invocation.call(API.removeFromQueue, removal))
    }

    private static let clearQueue = Command(
        "queue clear", summary: "Stop, and empty the queue", examples: ["queue clear"]
    ) { invocation in
        try invocation.show(await invocation.call(API.clearQueue, OnDevice(invocation.device)))
    }

    private static let undo = Command(
        "queue undo", summary: "Bring back what was last replaced, cleared or removed",
        examples: ["queue undo -d kitchen"]
    ) { invocation in
        try await invocation.showAndAttend(
            invocation.call(API.undoInQueue, API.QueueUndoing(device: invocation.device)))
    }

    private static let shuffle = setting("shuffle", "on|off", summary: "Play the queue in random order") {
        $0.shuffle = $1 == "on"
    }

    private static let repeats = setting("repeat", "all|one|off", summary: "Repeat the queue or the current entry") {
        $0.repeats = RepeatMode(rawValue: $1)
    }

    private static let gapless = setting(
        "gapless", "on|off", summary: "Whether a plain renderer is told its next track beforehand"
    ) {
        $0.gapless = $1 == "on"
    }

    private static let saveQueue = Command(
        "queue save", "NAME", summary: "Save the queue as a playlist",
        options: [Option("replace", help: "Overwrite a playlist of that name")],
        examples: ["queue save 'Sunday morning'"]
    ) { invocation in
        let saving = API.QueueSaving(
            device: invocation.device, name: invocation.arguments[0], replace: invocation.has("replace"))
        let saved = try await invocation.call(API.saveQueue, saving)
        try invocation.show(
            saved, or: ["Saved \(saved.count) \(saved.count == 1 ? "entry" : "entries") as \(saving.name)."])
    }

    private static func setting(
        _ name: String, _ choices: String, summary: String,
        set: @escaping @Sendable (inout API.ModeChange, String) -> Void
    ) -> Command {
        Command("queue \(name)", choices, summary: summary, examples: ["queue \(name) \(choices.prefix { $0 != "|" })"])
        { invocation in
            var change = API.ModeChange(device: invocation.device)
            set(&change, invocation.arguments[0])
            let status = try await invocation.call(API.setPlayMode, change)
            try invocation.show(status, or: ["\(status.deviceName): \(name) \(invocation.arguments[0])"])
        }
    }

    private static func places(in invocation: Invocation) throws -> [Int] {
        try invocation.arguments.map(index(ofPlace:))
    }

    /// People count from 1, the API from 0.
    static func index(ofPlace text: String) throws -> Int {
        guard let place = Int(text), place >= 1 else {
            throw Failure(.invalid, "\"\(text)\" is not a place in the list.", hint: "Entries are numbered from 1.")
        }
        return place - 1
    }
}
