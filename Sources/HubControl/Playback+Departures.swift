import FoundationEssentials
import HearthBase
import HearthNet
import HearthStore
import HubCore
import MediaConversion
import Synchronization

/// What becomes of a player's queue, conversions and files when the player has gone.
extension Playback {
    /// A player that is not listed once it has left, such as a browser tab. It is frozen: a member is never renamed or
    /// removed, and a new one is optional.
    struct SavedVisitor: Codable, Equatable {
        let name: String
        /// When it was last there, in days since 1970.
        let day: Int
    }

    private static let visitorDays = 7

    /// Drops a player's queue and all that was learnt of it, and stops serving the files that it was given.
    package func forget(_ device: Device) async throws {
        try await dropQueue(of: device.id)
        services.files.release(Set(try services.handedFiles(of: device).flatMap(CastLibrary.castPaths)))
        try services.setHandedFiles([], of: device)
        for record in device.records { try Lessons(of: record, settings: services.core.settings).forget() }
    }

    /// The device that the user means, which may be a player that has left the list and a queue behind.
    package func knownOrDeparted(_ wanted: String?) async throws -> Device {
        do { return try await devices.known(wanted) } catch let failure as Failure where failure.kind == .notFound {
            let departed = try services.store.playersWithEntries().filter { devices[$0] == nil }.map { id in
                let visitor = try visitor(id)
                let lastSeen = Date(timeIntervalSince1970: Double(visitor.day) * 86_400)
                return Device(departedPlayer: id, name: visitor.name, lastSeen: lastSeen)
            }
            guard let name = wanted?.trimmed.folded,
                let device = departed.first(where: { $0.id == name || $0.name.folded == name })
            else { throw failure }
            return device
        }
    }

    /// Ends the hub's queue for a player that cannot be told. Nil if it has none.
    func clearQueue(ofAbsent wanted: String?) async throws -> PlayerStatus? {
        let device = try await knownOrDeparted(wanted)
        guard try services.store.playersWithEntries().contains(device.id) else { return nil }
        try await dropQueue(of: device.id)
        var report = PlayerReport(state: .unknown)
        report.queueLength = 0
        return PlayerStatus(report, of: device) { _ in nil }
    }

    /// Keeps the name of a player that will not be listed once it has left, so that its queue can still be ended.
    func noteVisitor(_ device: Device) {
        guard !device.isSaved else { return }
        attempt("Saving a player's name") {
            try setVisitor(SavedVisitor(name: device.name, day: Date.today), device.id)
        }
    }

    /// Frees what the hub holds for each player that has been gone for a while, until cancelled. Its files are served
    /// again when it is back.
    func followDepartures() async {
        var absences: [String: ContinuousClock.Instant] = [:]
        var freed: Set<String> = []
        var addresses: [String: String] = [:]
        let saved = attempt("Reading the queues", services.store.playersWithEntries) ?? []
        for id in saved { absences[id] = .now }
        while !Task.isCancelled {
            let changes = devices.laterChanges()
            let present = devices.all.filter(\.isOnline)
            // A group's queue is needed for as long as any of its rooms is there.
            let online = Dictionary(present.map { ($0.leaderID, $0.summary.address) }) { $1 }
                .merging(present.map { ($0.id, $0.summary.address) }) { $1 }
            for id in addresses.keys where online[id] == nil { absences[id] = absences[id] ?? .now }
            for id in freed where online[id] != nil { services.core.casts.withhold([], of: id) }
            absences = absences.filter { online[$0.key] == nil }
            freed.subtract(online.keys)
            addresses.merge(online) { $1 }

            for (id, since) in absences where since + services.core.options.departureGrace <= .now {
                absences[id] = nil
                let address = addresses.removeValue(forKey: id)
                if let machine = address.flatMap(IPv4Address.init), !online.values.contains("\(machine)") {
                    services.converter.endStreams(to: machine)
                }
                if await attempt("Freeing a player's files", { try await free(id, wasHere: address != nil) }) == true {
                    freed.insert(id)
                }
            }
            for id in freed where devices[id] == nil {
                if await attempt("Dropping an old queue", { try await dropQueueIfOld(of: id) }) == true {
                    freed.remove(id)
                }
            }
            let pause =
                absences.values.min().map { $0 + services.core.options.departureGrace - .now } ?? .seconds(86_400)
            await changes.waitForNext(atMost: pause)
            // Devices come and go in bursts.
            await nap(for: .milliseconds(100))
        }
    }

    /// False if the hub holds neither a queue nor files for it.
    private func free(_ id: String, wasHere: Bool) async throws -> Bool {
        await services.streams.note(nil, on: id)
        let handed = try devices[id].map(services.handedFiles)?.flatMap(CastLibrary.castPaths) ?? []
        guard try services.store.playersWithEntries().contains(id) || !handed.isEmpty else { return false }
        services.core.casts.withhold(try await services.store.files(of: id).union(handed), of: id)
        if devices[id] == nil, case let known = try visitor(id) {
            try setVisitor(SavedVisitor(name: known.name, day: wasHere ? Date.today : known.day), id)
        }
        return true
    }

    private func dropQueueIfOld(of id: String) async throws -> Bool {
        guard try visitor(id).day < Date.today - Self.visitorDays else { return false }
        try await dropQueue(of: id)
        return true
    }

    func dropQueue(of id: String) async throws {
        @Sendable func remove() async throws {
            let files = try await services.store.files(of: id)
            try await services.store.removeQueue(of: id)
            services.files.release(files)
        }
        if let session = sessions.withLock({ $0[id] }) { try await session.end(by: remove) } else { try await remove() }
        await sessions.withLock { $0.removeValue(forKey: id) }?.detach()
        await services.streams.note(nil, on: id)
        services.core.casts.withhold([], of: id)
        attempt("Forgetting a player's name") { try setVisitor(nil, id) }
        services.core.events.send(.queueChanged(device: id))
        uploads.sweepSoon()
    }

    private func visitor(_ id: String) throws -> SavedVisitor {
        try services.core.settings.json(for: "visitor.\(id)") ?? SavedVisitor(name: "A browser", day: Date.today)
    }

    private func setVisitor(_ visitor: SavedVisitor?, _ id: String) throws {
        try services.core.settings.setJSON(visitor, for: "visitor.\(id)")
    }
}
