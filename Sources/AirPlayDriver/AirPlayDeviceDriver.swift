import AirPlayKit
import HearthBase
import HearthNet
import HubCore

/// Finds AirPlay speakers, and lists with the reason those that the hub cannot play on.
package struct AirPlayDeviceDriver: DeviceDriver {
    package static let name = "airplay"
    package static let signs = [Sign.mdns(type: AirPlay.soundService), .mdns(type: AirPlay.generalService)]

    /// Below every other way to a device, since it is the slowest to start.
    private static let rank = -20
    /// Those of shairport-sync, AirPort Expresses and Apple TVs.
    private static let usualPorts: [UInt16] = [5000, 7000]

    private let core: Core
    private let ports: ReturnPorts

    package init(_ core: Core) {
        self.core = core
        ports = ReturnPorts(clock: core.options.soundClock)
    }

    package func probe(_ lead: Lead) async throws -> [any Facet] {
        switch lead {
        case .service(let sighting):
            return AirPlayReceiver(sighting).flatMap { facet(for: record(of: $0)) }.map { [$0] } ?? []
        case .location(let location):
            guard let place = SpeakerLocation(location) else { return [] }
            return place.obstacle == nil ? try await facets(at: place.endpoint) : await unplayable(at: place.endpoint)
        case .host(let host, let port):
            // A machine with several counts up from the usual port.
            if let port, !Self.usualPorts.contains(where: { ($0..<$0 + 100).contains(port) }) { return [] }
            let wanted = port.map { [$0] } ?? Self.usualPorts
            let found = await wanted.concurrentMap { port in
                // Most hosts are no AirPlay speaker, which is not worth telling.
                await attempt("Asking \(host) for AirPlay") { try await facets(at: Endpoint(host, port: port)) } ?? []
            }
            return Array(found.joined())
        case .sighting: return []
        }
    }

    package func diagnose(_ device: Device) async -> [Finding] {
        if let problem = device.summary.problem { return [Finding(name, .note, "\(device.name): \(problem)")] }
        guard let speaker = device.facets.lazy.compactMap({ $0 as? AirPlaySpeaker }).first else { return [] }
        do {
            try await speaker.checkAdmission()
            return [Finding(name, .ok, "\(device.name) answers to AirPlay.")]
        } catch {
            let failure = Failure(error)
            return [Finding(name, .problem, "\(device.name): \(failure.message)", advice: failure.hint)]
        }
    }

    /// Whoever speaks AirPlay at an endpoint. It tells who it is only by mDNS.
    private func facets(at endpoint: Endpoint) async throws -> [any Facet] {
        func isThere(_ record: FacetRecord) -> Bool {
            record.driver == name && WebAddress(record.location).flatMap(SpeakerLocation.init)?.endpoint == endpoint
        }
        let devices = core.devices.all
        let speakers = devices.flatMap(\.facets).compactMap { $0 as? AirPlaySpeaker }
        if let playing = speakers.first(where: { isThere($0.record) && $0.hasSession }) { return [playing] }

        do { _ = try await RTSPConnection.isAdmitted(at: endpoint, password: nil) } catch let failure as Failure
            where [.forbidden, .conflict].contains(failure.kind)
        {
            // It is there, and says why not when it is played on.
        }
        let announced = try await MDNSSighting.all(of: AirPlay.soundService, at: endpoint.address)
        let record =
            if let sighting = announced.first(where: { $0.endpoint == endpoint }) {
                AirPlayReceiver(sighting).map(record(of:))
            } else {
                devices.flatMap(\.records).first(where: isThere) ?? namelessRecord(at: endpoint)
            }
        return record.flatMap(facet(for:)).map { [$0] } ?? []
    }

    /// One that cannot be played on is never called. It is there for as long as it is announced.
    private func unplayable(at endpoint: Endpoint) async -> [any Facet] {
        var announced: [MDNSSighting] = []
        for type in [AirPlay.soundService, AirPlay.generalService] {
            announced += await core.mdns.sightings(of: type).first { _ in true } ?? []
        }
        return announced.filter { $0.endpoint == endpoint }.compactMap(AirPlayReceiver.init).prefix(1).compactMap {
            facet(for: record(of: $0))
        }
    }

    private func record(of receiver: AirPlayReceiver) -> FacetRecord {
        let location = SpeakerLocation(receiver.endpoint, habits: receiver.habits, obstacle: receiver.obstacle)
        var record = record(id: "\(name):\(receiver.id)", name: receiver.name, at: location)
        record.model = receiver.model
        return record
    }

    private func namelessRecord(at endpoint: Endpoint) -> FacetRecord {
        var record = record(
            id: "\(name):\(endpoint)", name: "AirPlay at \(endpoint.address)", at: SpeakerLocation(endpoint))
        record.rank -= 1
        record.hardwareIDs = [record.id]
        return record
    }

    private func record(id: String, name title: String, at location: SpeakerLocation) -> FacetRecord {
        let plays = location.obstacle == nil
        var record = FacetRecord(
            id: id, driver: name, name: title, address: "\(location.endpoint.address)", location: location.description,
            roles: plays ? [.player] : [], rank: Self.rank)
        record.features = plays ? [.sync, .volume, .password] : []
        // One that was added before it told its name is the same device afterwards.
        let namelessID = "\(name):\(location.endpoint)"
        if core.devices.device(owning: namelessID) != nil { record.hardwareIDs = [namelessID] }
        return record
    }

    private func facet(for record: FacetRecord) -> (any Facet)? {
        guard let location = WebAddress(record.location).flatMap(SpeakerLocation.init) else { return nil }
        guard let obstacle = location.obstacle else {
            return AirPlaySpeaker(record, at: location, ports: ports, core: core)
        }
        var record = record
        record.problem = obstacle.sentence
        return UnplayableSpeaker(record: record)
    }
}

private struct UnplayableSpeaker: Facet {
    let record: FacetRecord

    func advice(lacking feature: Feature) -> String? {
        [.play, .sync, .volume].contains(feature) ? record.problem : nil
    }
}
