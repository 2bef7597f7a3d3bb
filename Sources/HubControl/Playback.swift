import HearthBase
import HubCore
import MediaLibrary
import Synchronization

/// Plays anything on any player. Its commands are in the files beside this one.
package final class Playback: Sendable {
    package let libraries: Libraries
    package let stations: Stations
    package let uploads: Uploads
    let services: PlaybackServices
    let sessions = Mutex<[String: PlayerSession]>([:])

    /// - Parameter library: The hub's own.
    package init(_ core: Core, library: Library) throws {
        services = try PlaybackServices(core)
        libraries = Libraries(core: core, shared: library, artwork: services.artwork)
        uploads = Uploads(folder: core.options.folders.cache + "/uploads", casts: core.casts)
        stations = Stations(
            store: core.store, events: core.events, sources: services.sources, artwork: services.artwork)
    }

    package var artwork: Artwork { services.artwork }
    package var viewings: Viewings { services.store.viewings }
    /// Changes of one device's loudness take turns under its id.
    package var volumeTurns: KeyedLock { services.volumeTurns }
    var devices: Devices { services.core.devices }

    /// Takes up the queues that were playing when the hub last ran, and keeps each session with its device.
    package func run() async throws {
        let inUse = try services.store.playersInUse()
        try await withTaskCancellationHandler {
            try await race(
                {
                    for await _ in self.devices.changes() {
                        self.libraries.dropAbsent()
                        await self.attachSessions(including: inUse)
                    }
                }, followListeners, prepareForFilms, followDepartures, uploads.run)
        } onCancel: {
            for session in sessions.withLock({ Array($0.values) }) { session.noteHubIsEnding() }
        }
        for session in sessions.withLock({ Array($0.values) }) { await session.close() }
    }

    /// A probe that waits starts a film sooner. Its memory is spent only once there is a screen to send one to.
    private func prepareForFilms() async {
        for await _ in devices.changes() {
            let neighbours = devices.neighbours(in: services.core.network)
            guard neighbours.contains(where: { $0.summary.features.contains(.video) }) else { continue }
            services.sources.prepare()
            break
        }
        await untilCancelled()
    }

    /// Players are followed only once they have been used, or while a browser is open.
    private func attachSessions(including wanted: [String]) async {
        let shown = services.core.events.hasListeners ? devices.all.map(\.id) : []
        for id in Set(wanted + shown).union(sessions.withLock { Array($0.keys) }) {
            // It fails for a device that is away or is no player.
            if let device = devices[id], (try? await session(for: device)) != nil { continue }
            let session = sessions.withLock { devices[id] == nil ? $0.removeValue(forKey: id) : $0[id] }
            await session?.detach()
        }
    }

    private func followListeners() async {
        let events = services.core.events
        for await _ in events.listenerChanges() where events.hasListeners {
            await attachSessions(including: [])
            for session in sessions.withLock({ Array($0.values) }) { session.nudge() }
        }
    }

    /// The session that plays in a room: its own, or that of its group's leader.
    func session(for room: Device) async throws -> PlayerSession {
        guard let device = room.leaderID == room.id ? room : devices[room.leaderID] else {
            throw Failure(.conflict, "Its group is changing its leader.", hint: "Try again.")
        }
        let player = try device.require(.play)
        services.core.casts.withhold([], of: device.id)
        let session = sessions.withLock { sessions in
            let session = sessions[device.id] ?? PlayerSession(device, player: player, services: services)
            sessions[device.id] = session
            return session
        }
        try await session.attach(device)
        return session
    }

    /// Runs `work` with the session of the player that the user means, and that player. Errors name it.
    func using<Value>(_ wanted: String?, _ work: (PlayerSession, Device) async throws -> Value) async throws -> Value {
        try await devices.using(wanted, as: .player) { device in
            try await work(session(for: device), device)
        }
    }

    /// The same for work that ends in a status, which is given as that player's.
    func commanding(_ wanted: String?, _ work: (PlayerSession, Device) async throws -> PlayerStatus) async throws
        -> PlayerStatus
    {
        try await using(wanted) { session, device in await (try work(session, device)).heard(in: device) }
    }
}
