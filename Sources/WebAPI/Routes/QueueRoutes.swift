import Hub
import HubControl
import HubCore
import HubLocal

extension API {
    static let queues: [any AnyOperation] = [
        showQueue, jumpInQueue, moveInQueue, removeFromQueue, clearQueue, undoInQueue, saveQueue, setPlayMode,
    ]

    package struct QueueStretch: Message {
        package var device: String?
        package var start: Int?
        package var count: Int?

        package init(device: String?, count: Int) {
            self.device = device
            self.count = count
        }
    }

    /// In these, places count from 0. With `version`, the change is refused if the queue is no longer at that one.
    package struct QueueJump: Message {
        package var device: String?
        package var index: Int
        package var version: String?

        package init(device: String?, index: Int) {
            self.device = device
            self.index = index
        }
    }

    package struct QueueMove: Message {
        package var device: String?
        package var from: Int
        package var to: Int
        package var version: String?

        package init(device: String?, from: Int, to: Int) {
            self.device = device
            self.from = from
            self.to = to
        }
    }

    package struct QueueRemoval: Message {
        package var device: String?
        package var indexes: [Int]
        package var version: String?

        package init(device: String?, indexes: [Int]) {
            self.device = device
            self.indexes = indexes
        }
    }

    package struct QueueUndoing: Message {
        package var device: String?
        /// That of the status's `undo`. With it, a later change is not undone in its place.
        package var step: Int?

        package init(device: String?) { self.device = device }
    }

    package struct QueueSaving: Message {
        package var device: String?
        package var name: String
        /// Whether a playlist of that name is overwritten.
        package var replace: Bool?

        package init(device: String?, name: String, replace: Bool) {
            self.device = device
            self.name = name
            self.replace = replace
        }
    }

    package struct SavedCount: Message {
        package let count: Int
    }

    package struct ModeChange: Message {
        package var device: String?
        package var shuffle: Bool?
        package var repeats: RepeatMode?
        package var gapless: Bool?

        package init(device: String?, shuffle: Bool? = nil, repeats: RepeatMode? = nil, gapless: Bool? = nil) {
            self.device = device
            self.shuffle = shuffle
            self.repeats = repeats
            self.gapless = gapless
        }
    }

    package static let showQueue = Operation<QueueStretch, QueuePage>(
        "GET /devices/{device}/queue", "A stretch of a player's queue"
    ) { input, call in
        let stretch = try Stretch(start: input.start, count: input.count, call: call)
        return try await call.hub.playback.queue(input.device, from: stretch.start, limit: stretch.count)
    }

    package static let jumpInQueue = Operation<QueueJump, PlayerStatus>(
        "POST /devices/{device}/queue/jump", "Play the entry at a place"
    ) { input, call in
        try await call.hub.playback.edit(input.device, .jump(input.index), version: input.version)
    }

    package static let moveInQueue = Operation<QueueMove, PlayerStatus>(
        "POST /devices/{device}/queue/move", "Move an entry to another place"
    ) { input, call in
        try await call.hub.playback.edit(input.device, .move(input.from, to: input.to), version: input.version)
    }

    package static let removeFromQueue = Operation<QueueRemoval, PlayerStatus>(
        "POST /devices/{device}/queue/remove", "Remove entries", bodyLimit: Route.placesBytes
    ) { input, call in
        try await call.hub.playback.edit(input.device, .remove(input.indexes), version: input.version)
    }

    package static let clearQueue = Operation<OnDevice, PlayerStatus>(
        "POST /devices/{device}/queue/clear", "Stop, and empty the queue"
    ) { input, call in
        try await call.hub.playback.edit(input.device, .clear, version: nil)
    }

    package static let undoInQueue = Operation<QueueUndoing, PlayerStatus>(
        "POST /devices/{device}/queue/undo", "Bring back what was last replaced, cleared or removed"
    ) { input, call in
        try await call.hub.playback.undo(input.device, step: input.step)
    }

    package static let saveQueue = Operation<QueueSaving, SavedCount>(
        "POST /devices/{device}/queue/save", "Save the queue as a playlist"
    ) { input, call in
        let items = try await call.hub.playback.savableItems(input.device, for: call.provenance)
        let playlist = try await call.hub.server.playlists.save(
            input.name, queued: items, replacing: input.replace ?? false)
        return SavedCount(count: playlist.count)
    }

    package static let setPlayMode = Operation<ModeChange, PlayerStatus>(
        "POST /devices/{device}/mode", "Set shuffle, repeat or gapless playing"
    ) { input, call in
        try await call.hub.playback.setMode(
            input.device, shuffle: input.shuffle, repeats: input.repeats, gapless: input.gapless)
    }
}
