import HearthBase
import Hub
import HubControl
import HubCore
import MediaModel

extension API {
    static let playback: [any AnyOperation] =
        transport + playing + tracks + queues + libraries + rooms + radio + inspection

    private static let transport: [any AnyOperation] = [
        status, listStatuses, followStatus, stayWhileNeeded, pause, resume, stop, next, previous, seek, volume, mute,
    ]

    package struct Seeking: Message {
        package var device: String?
        /// Seconds from the start.
        package var position: Double?
        /// Seconds from where it is.
        package var offset: Double?

        package init(device: String?) { self.device = device }
    }

    package struct VolumeChange: Message {
        package var device: String?
        /// From 0 to 100.
        package var level: Int?
        package var change: Int?

        package init(device: String?) { self.device = device }
    }

    package struct Muting: Message {
        package var device: String?
        /// Left out, it switches to the other.
        package var muted: Bool?

        package init(device: String?, muted: Bool?) {
            self.device = device
            self.muted = muted
        }
    }

    package static let status = Operation<OnDevice, PlayerStatus>(
        "GET /devices/{device}/status", "What a player is doing"
    ) { input, call in
        try await call.hub.playback.status(input.device)
    }

    static let listStatuses = Operation<Nothing, [PlayerStatus]>("GET /statuses", "What every player is doing") {
        _, call in
        await call.hub.playback.statuses()
    }

    package static let followStatus = Feed<OnDevice, PlayerStatus>(
        "GET /devices/{device}/status-changes", "A player's status, now and after each change"
    ) { input, call, emit in
        try await call.hub.playback.follow(input.device, each: emit)
    }

    package static let stayWhileNeeded = Feed<OnDevice, PlayerStatus>(
        "POST /devices/{device}/attendance", "Serve a player for as long as it needs a lone command",
        access: .commandLine
    ) { input, call, emit in
        try await call.hub.playback.stayWhileNeeded(input.device, notice: emit)
    }

    package static let pause = sending(.pause, "Pause")
    package static let resume = sending(.resume, "Play on, or start the queue")
    package static let stop = sending(.stop, "Stop")
    package static let next = sending(.next, "Play the next entry")
    package static let previous = sending(.previous, "Play the entry before, or this one from its start")

    package static let seek = Operation<Seeking, PlayerStatus>(
        "POST /devices/{device}/seek", "Seek to a position or by an offset, in seconds"
    ) { input, call in
        try await call.hub.playback.seek(input.device, position: input.position, offset: input.offset)
    }

    package static let volume = Operation<VolumeChange, Loudness>(
        "POST /devices/{device}/volume", "Set the level (0 to 100), change it, or with neither just read it"
    ) { input, call in
        try await call.hub.playback.volume(input.device, level: input.level, change: input.change)
    }

    package static let mute = Operation<Muting, Loudness>("POST /devices/{device}/mute", "Mute, unmute or switch") {
        input, call in
        try await call.hub.playback.mute(input.device, input.muted)
    }

    private static func sending(_ command: TransportCommand, _ summary: String) -> Operation<OnDevice, PlayerStatus> {
        Operation("POST /devices/{device}/\(command.rawValue)", summary) { input, call in
            try await call.hub.playback.send(command, to: input.device)
        }
    }
}

/// The stretch of a list that a request's `start` and `count` ask for.
struct Stretch {
    /// The most that one request gives a browser.
    private static let largest = 5_000

    let start: Int
    let count: Int

    init(start: Int?, count: Int?, call: Call) throws {
        let largest = call.provenance == .commandLine ? Limits.queueEntries : Self.largest
        self.start = start ?? 0
        self.count = count ?? 200
        guard (0..<1 << 30).contains(self.start), (1...largest).contains(self.count) else {
            throw Failure(.invalid, "A list's start cannot be negative, and its count must be from 1 to \(largest).")
        }
    }
}
