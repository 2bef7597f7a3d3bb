import HearthBase
import HearthNet
import Hub
import HubCore
import Synchronization

/// The devices that are in Apple Home. Each is a television of its own, since iOS lists only one for each bridge.
package final class HomeKitHost: Sendable {
    private static let ports: Range<UInt16> = 8820..<8870

    private let hub: Hub
    private let store: AccessoryStore
    /// Why an accessory has stopped, by its id.
    private let troubles = Mutex<[String: Failure]>([:])

    package init(_ hub: Hub) {
        self.hub = hub
        store = AccessoryStore(hub.core.settings)
    }

    package func all() throws -> [AccessoryStatus] { try store.all().map(status) }

    /// One that is on already keeps its code and its pairings, and takes codes again after too many wrong ones.
    package func switchOn(_ wanted: String?) async throws -> AccessoryStatus {
        let device = try await hub.devices.known(wanted, as: .remote, .player)
        try device.checkIsLasting()
        let saved = try store.edit { all in
            if let index = all.firstIndex(where: { device.isKnown(as: $0.device) }) {
                all[index].wrongCodes = 0
                return all[index]
            }
            guard let port = Self.ports.first(where: { port in !all.contains { $0.port == port } }) else {
                throw Failure(.limit, "At most \(Self.ports.count) devices can be in Apple Home.")
            }
            let accessory = SavedAccessory(device, port: port)
            all.append(accessory)
            return accessory
        }
        return status(of: saved)
    }

    /// Forgets its keys and its pairings, and returns those that are left. One that is off already is no error.
    package func switchOff(_ wanted: String?) async throws -> [AccessoryStatus] {
        // A device may have left the list.
        if let wanted, hub.devices.device(savedAs: wanted) == nil,
            try store.all().contains(where: { $0.device == wanted })
        {
            try store.edit { $0.removeAll { $0.device == wanted } }
        } else {
            try forget(await hub.devices.known(wanted, as: .remote, .player))
        }
        return try all()
    }

    package func forget(_ device: Device) throws { try store.edit { $0.removeAll { device.isKnown(as: $0.device) } } }

    /// Keeps each accessory running, until cancelled.
    @Sendable package func run() async throws {
        try await race(followNames, announceChanges) { [self] in
            try await runTaskPerKey(changes: store.changes()) {
                Set(try store.all().map(\.id))
            } job: { [self] id in
                let name = attempt("Reading an accessory") { try store.accessory(id).name } ?? id
                await hub.core.supervisor.keep("\(name) in Apple Home") { try await self.serve(id) }
                note(nil, of: id)
            }
        }
    }

    private func serve(_ id: String) async throws {
        do {
            let saved = try store.accessory(id)
            let appliance: any Appliance =
                switch saved.kind {
                case .remote: RemoteAppliance(hub: hub, device: saved.device)
                case .room: RoomAppliance(hub: hub, device: saved.device)
                }
            let listener = try listening(preferring: [saved.port]) { try SocketListener(port: $0) }
            defer { listener.close() }
            note(nil, of: id)
            try await Accessory(id: id, store: store, appliance: appliance)
                .run(on: listener, network: hub.core.network, mdns: hub.core.mdns)
        } catch {
            // One that has been switched off notices before it is cancelled.
            guard !Task.isCancelled, try store.all().contains(where: { $0.id == id }) else { return }
            note(Failure(error), of: id)
            throw error
        }
    }

    @Sendable private func followNames() async throws {
        for await _ in hub.devices.changes() {
            for saved in try store.all() {
                guard let name = hub.devices.device(savedAs: saved.device)?.name, name != saved.name else { continue }
                attempt("Saving an accessory's name") { try store.edit(saved.id) { $0.name = name } }
            }
        }
    }

    @Sendable private func announceChanges() async throws {
        var announced = try all()
        for await _ in store.changes() {
            let now = try all()
            if exchange(&announced, with: now) != now { hub.core.events.send(.accessoriesChanged) }
        }
    }

    private func note(_ trouble: Failure?, of id: String) {
        let former = troubles.withLock { exchange(&$0[id], with: trouble) }
        if former != trouble { hub.core.events.send(.accessoriesChanged) }
    }

    private func status(of saved: SavedAccessory) -> AccessoryStatus {
        let device = hub.devices.device(savedAs: saved.device)
        let isLocked = saved.wrongCodes >= PairSetup.mostWrongCodes
        let lock =
            "It has been given \(PairSetup.mostWrongCodes) wrong codes, and takes none until you run `hearthcast homekit on` for it."
        return AccessoryStatus(
            device: device?.id ?? saved.device, name: device?.name ?? saved.name, code: saved.code, uri: saved.setupURI,
            isPaired: !saved.controllers.isEmpty,
            problem: troubles.withLock { $0[saved.id]?.description } ?? (isLocked ? lock : nil))
    }
}

package struct AccessoryStatus: Equatable, Sendable {
    package let device: String
    package let name: String
    package let code: String
    package let uri: String
    package let isPaired: Bool
    package let problem: String?
}
