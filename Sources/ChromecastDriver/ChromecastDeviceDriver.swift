import ChromecastKit
import ChromecastSimulator
import HearthBase
import HearthNet
import HubCore
import Synchronization

/// Finds Chromecasts, Google TVs, Nest speakers and displays, and their groups.
package final class ChromecastDeviceDriver: DeviceDriver {
    package static let name = "chromecast"
    package static let signs = [Sign.mdns(type: CastDevice.serviceType), .port(CastDevice.usualPort)]

    /// Below a TV's DLNA renderer, which tells what it decodes and needs no internet.
    private static let rank = 5
    private static let path = "/cast"

    private let core: Core
    /// By facet id. Each outlasts its device's changes of address.
    private let senders = Mutex<[String: CastSender]>([:])

    package init(_ core: Core) { self.core = core }

    package func probe(_ lead: Lead) async throws -> [any Facet] {
        switch lead {
        case .service(let sighting):
            return CastDevice(sighting).map { [player(for: record(of: $0), at: $0.endpoint)] } ?? []
        case .location(let location):
            guard location.path == Self.path, let address = location.address else { return [] }
            return [try await player(at: Endpoint(address, port: location.port))]
        case .host(let host, CastDevice.usualPort):
            return [try await player(at: Endpoint(host, port: CastDevice.usualPort))]
        case .host(let host, nil):
            // Most hosts are no Cast device, which is not worth telling.
            return await attempt("Asking \(host) for Cast") {
                [try await player(at: Endpoint(host, port: CastDevice.usualPort))]
            } ?? []
        case .host, .sighting: return []
        }
    }

    package func diagnose(_ device: Device) async -> [Finding] {
        guard let player = device.facets.lazy.compactMap({ $0 as? ChromecastPlayer }).first else { return [] }
        do {
            let app = try await withDeadline(.seconds(5), waitingFor: "It", player.sender.state).app
            let doing = app.map { "runs \($0.name ?? $0.id)" } ?? "is idle"
            return [Finding(name, .ok, "\(device.name) answers to Google Cast, and \(doing).")]
        } catch {
            return [
                Finding(
                    name, .problem, "\(device.name) announces Google Cast, but does not answer: \(Failure(error))",
                    advice: "Restart it, and switch off client isolation on the Wi-Fi.")
            ]
        }
    }

    /// The simulated Chromecast is never saved.
    package func demonstrate() async throws {
        var options = SimulatedChromecast.Options()
        options.name = "Demo Chromecast"
        options.port = 0
        options.isAnnounced = false
        let chromecast = try SimulatedChromecast(options, at: .loopback)
        async let running: Void = chromecast.run()
        if let device = CastDevice(chromecast.sighting) {
            var record = record(of: device)
            record.isSimulated = true
            try core.devices.found(player(for: record, at: device.endpoint))
        }
        try await running
    }

    /// Whoever speaks Cast at an endpoint. It tells who it is only by mDNS.
    private func player(at endpoint: Endpoint) async throws -> ChromecastPlayer {
        let saved = core.devices.all.flatMap(\.records).filter {
            $0.driver == name && $0.location == Self.location(of: endpoint)
        }
        if let known = saved.first(where: { senders.withLock { $0 }[$0.id]?.isConnected(to: endpoint) == true }) {
            return player(for: known, at: endpoint)
        }
        try await CastSender.check(endpoint)
        let announced = try await MDNSSighting.all(of: CastDevice.serviceType, at: endpoint.address)
        let told = announced.first { $0.endpoint == endpoint }.flatMap(CastDevice.init).map(record(of:))
        var record = told ?? saved.first ?? record(of: CastDevice(namelessAt: endpoint))
        // That is not saved, and only a group has another port.
        record.borrowsHost = record.borrowsHost || told == nil && endpoint.port != CastDevice.usualPort
        return player(for: record, at: endpoint)
    }

    private func record(of device: CastDevice) -> FacetRecord {
        let endpoint = device.endpoint
        let namelessID = "\(name):\(endpoint)"
        var record = FacetRecord(
            id: device.id.map { "\(name):\($0)" } ?? namelessID, driver: name, name: device.name,
            address: "\(endpoint.address)", location: Self.location(of: endpoint), roles: [.player],
            rank: device.id == nil ? Self.rank - 1 : Self.rank)
        record.model = device.model
        record.features = [.play, .audio, .live, .seek, .gapless, .volume]
        if device.showsVideo { record.features.formUnion([.video, .photos]) }
        record.borrowsHost = device.isGroup
        record.ownsHost = endpoint.port == CastDevice.usualPort && !core.network.owns(endpoint.address)
        // One that was added before it told its name is the same device afterwards.
        if device.id == nil || core.devices.device(owning: namelessID) != nil { record.hardwareIDs = [namelessID] }
        return record
    }

    private func player(for record: FacetRecord, at endpoint: Endpoint) -> ChromecastPlayer {
        let listed = Set(core.devices.all.flatMap(\.records).map(\.id))
        let sender = senders.withLock { senders in
            if senders.count >= Limits.devices { senders = senders.filter { listed.contains($0.key) } }
            let sender =
                senders[record.id]
                ?? CastSender(at: endpoint, tasks: core.tasks) { [mdns = core.mdns] in mdns.search() }
            senders[record.id] = sender
            return sender
        }
        sender.move(to: endpoint)
        return ChromecastPlayer(record: record, sender: sender)
    }

    private static func location(of endpoint: Endpoint) -> String { "https://\(endpoint)\(path)" }
}
