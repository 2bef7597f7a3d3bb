import HearthBase
import HearthNet
import HubCore
import HubLive

/// One room as an AirPlay speaker: its receiver, its announcement, and the way of sound and volume to the room.
struct RoomSpeaker: Sendable {
    let setup: ShairportSetup
    let core: Core
    let room: AirPlayHost.RoomAccess

    /// Runs until cancelled, or until the receiver or the room fails.
    func run(onListening: @escaping @Sendable () -> Void) async throws {
        let listening = Promise<[UInt8]>()
        let (levels, level) = AsyncStream<Int>.makeStream(bufferingPolicy: .bufferingNewest(1))
        let receiver = Shairport(setup: setup, onListening: listening.succeed, onVolume: { level.yield($0) })
        try await race(
            { try await play(LiveStream(receiver, tasks: core.tasks)) },
            {
                let id = try await listening.value
                onListening()
                await announce(id: id)
            },
            {
                for await level in levels {
                    await attempt("Setting a room's volume") { try await room.setVolume(setup.saved.device, level) }
                }
            })
    }

    /// When the room is taken away, the stream ends its receiver, by which the phone learns that nobody hears it.
    private func play(_ stream: LiveStream) async throws {
        while true {
            try Task.checkCancellation()
            let feed = RoomFeed(
                core, playback: room.playback, outlets: room.outlets, room: setup.saved.device, title: "AirPlay")
            try await stream.feed(feed) { _ in try await feed.run() }
        }
    }

    /// Phones see it under the room's name, and only while the room is there.
    private func announce(id: [UInt8]) async {
        var announced: (name: String, announcement: MDNSAnnouncement)?
        defer { announced?.announcement.withdraw() }
        for await _ in core.devices.changes() {
            let name = core.devices.device(savedAs: setup.saved.device).flatMap { $0.isOnline ? $0.name : nil }
            guard name != announced?.name else { continue }
            announced?.announcement.withdraw()
            announced = name.map { ($0, core.mdns.announce(setup.service(named: $0, id: id))) }
        }
    }
}
