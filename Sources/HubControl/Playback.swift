import HearthNet
import Synchronization
import UPnPKit

/// Plays anything on any player. Its commands are in the files beside this one.
package final class PlaybackArea: Area {
    package let libraries: Libraries
    package let stations: Stations
    package let rooms: Rooms
    package let inspector: Inspector
    package let uploads: Uploads
    let services: PlaybackServices
    let server: ServerArea
    private let adapter: UPnPAdapter
    private let sessions = Mutex<[String: PlayerSession]>([:])

    init(_ core: Core, server: ServerArea) throws {
        let inbox = EventInbox { try core.mediaPort.open() }
        core.mediaPort.mount("/\(EventInbox.prefix)/") { inbox.receive($0) }
        adapter = UPnPAdapter(inbox: inbox)
        core.devices.discovery.register(adapter)
        (services, self.server) = (try PlaybackServices(core), server)
        libraries = Libraries(core: core, artwork: services.artwork)
        uploads = Uploads(folder: core.options.folders.cache + "/uploads", casts: core.casts)
        stations = Stations(store: core.store, events: core.events)
        (rooms, inspector) = (Rooms(core: core), Inspector(devices: core.devices, adapter: adapter))
    }

    package var artwork: Artwork { services.artwork }
    var devices: Devices { services.core.devices }

    /// Takes up the queues that were playing when the hub last ran, and keeps each session with its device.
    func run() async throws {
        let inUse = try services.store.playersInUse()
        try? await race(
            {
                for await _ in self.devices.changes() {
                    self.libraries.dropAbsent()
                    await self.attachSessions(including: inUse)
                }
            }, followListeners, uploads.run)
        for session in sessions.withLock({ Array($0.values) }) { await session.close() }
    }

    /// Players are followed only once they have been used, or while a browser is open.
    private func attachSessions(including wanted: [String]) async {
        let shown = services.core.events.hasListeners ? devices.all.map(\.id) : []
        for id in Set(wanted + shown).union(sessions.withLock { Array($0.keys) }) {
            if let device = devices[id], (try? await session(for: device)) != nil { continue }
            let session = sessions.withLock { devices[id] == nil ? $0.removeValue(forKey: id) : $0[id] }
            await session?.detach()
        }
    }

    private func followListeners() async throws {
        var hadListeners = false
        while true {
            let hasListeners = services.core.events.hasListeners
            if !exchange(&hadListeners, with: hasListeners), hasListeners {
                await attachSessions(including: [])
                for session in sessions.withLock({ Array($0.values) }) { session.nudge() }
            }
            try await Task.sleep(for: .seconds(1))
        }
    }

    /// Drops a player's queue, and stops serving the files that it was given.
    func forget(_ device: Device) async throws {
        let held = try await sessions.withLock { $0[device.id] }?.end() ?? []
        let saved = try services.store.removeQueue(of: device.id) + services.exchangeHandedFiles(of: device, with: [])
        sessions.withLock { $0[device.id] = nil }
        try services.files.release(held + saved, keeping: [])
        uploads.sweepSoon()
    }

    /// Whether a device's events reach this machine. Nil if it offers none, or grants no subscription.
    func hearsEvents(from device: Device) async -> Bool? { await adapter.hearsEvents(from: device) }

    func session(for device: Device) async throws -> PlayerSession {
        let facet = try device.require((any Facet & Player).self, to: "play")
        let session = sessions.withLock { sessions in
            let session = sessions[device.id] ?? PlayerSession(device, facet: facet, services: services)
            sessions[device.id] = session
            return session
        }
        await session.attach(device, facet: facet)
        return session
    }

    /// Runs `work` with the session of the player that the user means. Errors name the player.
    func using<Value>(_ wanted: String?, _ work: (PlayerSession, Device) async throws -> Value) async throws -> Value {
        try await devices.using(wanted, as: .player) { device in
            try await work(session(for: device), device)
        }
    }
}
