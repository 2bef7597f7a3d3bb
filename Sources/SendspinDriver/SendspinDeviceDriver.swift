import HearthBase
import HearthNet
import HubCore
import MediaModel
import SendspinKit
import Synchronization

/// Finds Sendspin players, takes the calls of those that dial, and leads them.
package final class SendspinDeviceDriver: TabLeader, TokenPairing {
    package static let name = "sendspin"
    package static let signs = [Sign.mdns(type: Sendspin.playerService)]

    /// How long another hub's other facets may take to be found.
    private static let twinTime = Duration.seconds(4)

    private let core: Core
    private let dialler: Dialler
    /// By facet id.
    private let players = Mutex<[String: SendspinPlayer]>([:])

    package init(_ core: Core) {
        self.core = core
        dialler = Dialler(core)
    }

    package var services: [String: Supervisor.Service] { ["Sendspin's port for players": listen] }

    package func probe(_ lead: Lead) async throws -> [any Facet] {
        switch lead {
        case .service(let sighting):
            let path = sighting.service.text["path"].flatMap { $0.hasPrefix("/") ? $0 : nil } ?? Sendspin.path
            return try await probe(WebAddress("http://\(sighting.address):\(sighting.service.port)\(path)"))
        case .location(let location):
            let saved = core.devices.all.flatMap(\.records).first {
                $0.driver == name && $0.location == location.description
            }
            // One in clear text may take seconds over its hello. Who it is will be checked when it is dialled.
            if let saved, saved.id.hasPrefix(SendspinPlayer.clearPrefix), let address = location.address {
                try await SocketStream.connect(to: Endpoint(address, port: location.port)).close()
                return [player(for: saved)]
            }
            return saved != nil || location.path == Sendspin.path ? try await probe(location) : []
        case .host(let host, let port) where port == nil || port == Sendspin.playerPort:
            // Most hosts are no Sendspin player, which is not worth telling.
            return await attempt("Asking \(host) for Sendspin") {
                try await probe(WebAddress("http://\(host):\(Sendspin.playerPort)\(Sendspin.path)"))
            } ?? []
        case .host, .sighting: return []
        }
    }

    package func diagnose(_ device: Device) async -> [Finding] {
        device.facets.compactMap { ($0 as? SendspinPlayer)?.finding(about: device.name) }
    }

    package func pair(token text: String) async throws -> Device {
        let token = try PairingToken(parsing: text)
        let id = SendspinPlayer.facetID(ofKey: token.playerKey.base64URL)
        if core.devices.device(owning: id)?.isOnline != true { await core.devices.discovery.survey() }
        guard let player = players.withLock({ $0[id] }), let device = core.devices.device(owning: id) else {
            throw Failure(
                .notFound, "The player that this token belongs to was not found.",
                hint: "Check that it is on, or add it with `hearthcast devices add ADDRESS`.")
        }
        try await core.devices.using(device.id) { _ in try await player.pair(with: token) }
        return device
    }

    package func respond(to request: HTTPRequest, from tab: FacetRecord) -> HTTPResponse {
        .webSocket(for: request, limit: Sendspin.messageBytes) { [self] socket in
            await attempt("A tab's connection") {
                let connection = try await dialler.leader().greet(socket)
                var record = FacetRecord(
                    id: tab.id + ":sync", driver: name, name: tab.name, address: tab.address, location: "",
                    roles: [.player], rank: SendspinPlayer.rank)
                record.features = [.sync]
                record.hardwareIDs = tab.hardwareIDs
                record.isTransient = true
                try await serve(connection, as: record)
            }
        }
    }

    /// A player that is connected is known to be there. Any other is greeted and let go, which takes it from nobody.
    private func probe(_ location: WebAddress?) async throws -> [any Facet] {
        guard let location, let address = location.address else { return [] }
        func connected() -> SendspinPlayer? {
            players.withLock { Array($0.values) }.first { $0.record.location == location.description && $0.isConnected }
        }
        if let player = connected() { return [player] }
        let connection: PlayerConnection
        do { connection = try await dialler.look(at: location) } catch {
            guard let player = connected() else { throw error }
            return [player]
        }
        guard connection.isPlayer else { return [] }
        let record = try record(of: connection, at: address, location: location.description)
        if record.model == Product.name, core.devices.device(owning: record.id) == nil { await waitForTwin(of: record) }
        return [player(for: record)]
    }

    /// A hub's player has facets that do more. Until one is found, it would pass for a speaker that does only this.
    private func waitForTwin(of record: FacetRecord) async {
        // Only cancellation throws.
        try? await race(
            { [devices = core.devices] in
                for await _ in devices.changes() {
                    let others = devices.all.flatMap(\.facets).map(\.record).filter { $0.features.contains(.play) }
                    if others.contains(where: { $0.address == record.address && $0.name == record.name }) { return }
                }
            }, { try await Task.sleep(for: Self.twinTime) })
    }

    @Sendable private func listen() async throws {
        let port = try SendspinPort(preferring: Sendspin.leaderPort, network: core.network)
        try await port.run(as: Sendspin.leaderService, named: core.options.name, announcedBy: core.mdns) {
            [self] socket in
            let connection = try await dialler.leader().greet(socket)
            guard connection.isPlayer else { return }
            try await serve(connection, as: record(of: connection, at: socket.stream.remote.address, location: ""))
        }
    }

    /// A player that has dialled is online for as long as its connection lasts.
    private func serve(_ connection: PlayerConnection, as record: FacetRecord) async throws {
        let player = player(for: record)
        defer {
            if !player.isConnected {
                core.devices.lost(record.id)
                if record.isTransient { players.withLock { $0[record.id] = nil } }
            }
        }
        try await player.serve(connection) { try core.devices.found(player) }
    }

    private func record(of connection: PlayerConnection, at address: IPv4Address, location: String) throws
        -> FacetRecord
    {
        let keyed = SendspinPlayer.facetID(ofKey: connection.playerID)
        let isClear = connection.dialect == .clearText
        if isClear, core.devices.device(owning: keyed) != nil {
            throw Failure(.forbidden, "A player in clear text gave the id of one that encrypts.")
        }
        let hello = connection.hello
        var record = FacetRecord(
            id: SendspinPlayer.facetID(of: connection), driver: name, name: hello.name.line() ?? "Sendspin player",
            address: "\(address)", location: location, roles: [.player], rank: SendspinPlayer.rank)
        record.features = [.sync, .volume]
        record.model = hello.deviceInfo?.productName?.line()
        if try core.devices.wouldDisplaceAnother(record) { record.matchingName = record.id }
        return record
    }

    /// The same one each time, since it has the connection.
    private func player(for record: FacetRecord) -> SendspinPlayer {
        let listed = Set(core.devices.all.flatMap(\.records).map(\.id))
        return players.withLock { players in
            if players.count >= Limits.devices { players = players.filter { listed.contains($0.key) } }
            let player = players[record.id] ?? SendspinPlayer(record, dialler: dialler, core: core)
            player.update(record)
            players[record.id] = player
            return player
        }
    }
}
