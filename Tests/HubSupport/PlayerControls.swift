import Hub
import HubControl
import HubCore

/// One player, through the calls that the API makes.
package struct PlayerControls: Sendable {
    package let playback: Playback
    package let id: String

    package init(_ device: Device, of hub: Hub) {
        playback = hub.playback
        id = device.id
    }

    /// Plays or queues files and addresses, as `hearthcast play` does.
    @discardableResult
    package func play(_ names: String..., when placement: Placement = .replace) async throws -> PlayerStatus {
        try await play(names, when: placement)
    }

    @discardableResult
    package func play(_ names: [String], when placement: Placement = .replace) async throws -> PlayerStatus {
        var entries: [LocalEntry] = []
        for name in names {
            entries += name.hasPrefix("/") ? try await LocalEntry.all(in: [name]) : [LocalEntry(address: name)]
        }
        return try await play(entries: entries, when: placement)
    }

    @discardableResult
    package func play(entries: [LocalEntry], when placement: Placement = .replace, slideSeconds: Double? = nil)
        async throws -> PlayerStatus
    {
        var options = PlayOptions()
        options.placement = placement
        options.slideSeconds = slideSeconds
        let files = Set(entries.flatMap(\.paths)).map(LocalFile.init(path:))
        return try await playback.play(.entries(entries, files: files, namedBy: .commandLine), on: id, options: options)
    }

    @discardableResult
    package func send(_ command: TransportCommand) async throws -> PlayerStatus {
        try await playback.send(command, to: id)
    }

    package func edit(_ change: QueueEdit, version: String? = nil) async throws {
        _ = try await playback.edit(id, change, version: version)
    }

    package func setGapless(_ isOn: Bool) async throws {
        _ = try await playback.setMode(id, shuffle: nil, repeats: nil, gapless: isOn)
    }

    package func status() async throws -> PlayerStatus { try await playback.status(id) }

    @discardableResult
    package func status(_ what: String, until condition: (PlayerStatus) -> Bool) async throws -> PlayerStatus {
        try await eventually("the hub shows \(what)", reading: status, until: condition)
    }

    /// The titles in its queue.
    package func queued() async throws -> [String] {
        try await playback.queue(id, from: 0, limit: 100).entries.map(\.title)
    }
}
