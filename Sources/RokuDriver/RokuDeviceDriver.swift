import HearthBase
import HearthNet
import HubCore
import RokuKit
import RokuSimulator

/// Finds Rokus.
package struct RokuDeviceDriver: DeviceDriver {
    package static let name = "roku"
    package static let signs = [Sign.ssdp(target: RokuClient.searchTarget), .port(RokuClient.defaultPort)]
    package static var keys: (any KeyNames.Type)? { RokuKey.self }

    private static let features: Set<Feature> = [
        .play, .audio, .video, .photos, .live, .seek, .gapless, .links, .volume, .keys, .text, .power, .apps, .channels,
        .state, .listen,
    ]
    /// Above the UPnP renderer that some Rokus also offer, which answers only while its app is open.
    private static let rank = 100

    private let core: Core

    package init(_ core: Core) { self.core = core }

    package func probe(_ lead: Lead) async throws -> [any Facet] {
        guard let endpoint = Self.endpoint(of: lead) else { return [] }
        return [try await facet(at: endpoint)]
    }

    package func restore(_ record: FacetRecord) -> (any Facet)? {
        guard let endpoint = WebAddress(record.location).flatMap(Self.endpoint(of:)) else { return nil }
        let serial = record.id.split(once: ":").map { String($0.after) }
        return RokuFacet(record: record, client: RokuClient(endpoint, serialNumber: serial), network: core.network)
    }

    package func diagnose(_ device: Device) async -> [Finding] {
        guard let roku = device.facets.lazy.compactMap({ $0 as? RokuFacet }).first else { return [] }
        let mode: String
        do { mode = try await roku.client.identify().map { $0.controlMode ?? "enabled" } ?? "disabled" } catch {
            return [Finding(name, .problem, "\(device.name): \(Failure(error))")]
        }
        let verdict: Finding.Verdict = ["disabled": .problem, "limited": .note][mode] ?? .ok
        let advice = verdict == .ok ? nil : RokuFailure.changeSetting
        return [Finding(name, verdict, "\(device.name) has control by mobile apps set to \(mode).", advice: advice)]
    }

    /// The simulated TV is never saved.
    package func demonstrate() async throws {
        let tv = try SimulatedRoku()
        async let running: Void = tv.run()
        try core.devices.found(await facet(at: tv.endpoint, isSimulated: true))
        try await running
    }

    private func facet(at endpoint: Endpoint, isSimulated: Bool = false) async throws -> RokuFacet {
        let client = RokuClient(endpoint)
        var record: FacetRecord
        let info = try await client.identify()
        if let info {
            record = self.record(info.name, serial: info.serialNumber ?? info.udn, model: info.model, at: endpoint)
            record.macAddresses = info.macAddresses.map(\.description)
            record.hardwareIDs = Set(info.udn.map { ["uuid:" + $0] } ?? [])
            if !info.isTV { record.features.remove(.channels) }
            if !info.hasListening { record.features.remove(.listen) }
        } else {
            record = try await recordFromDescription(at: endpoint)
        }
        record.isSimulated = isSimulated
        return RokuFacet(record: record, client: client, is4K: info?.is4K == true, network: core.network)
    }

    /// A Roku with control disabled still serves its UPnP description, so it can be listed and the setting named.
    private func recordFromDescription(at endpoint: Endpoint) async throws -> FacetRecord {
        let reply = try await HTTPCall("GET", "http://\(endpoint)/").send()
        // What cannot be read is not a Roku either.
        guard let device = try? XMLElement.parse(reply.body).child("device"),
            device.text(of: "deviceType")?.hasPrefix("urn:roku-com:") == true
        else { throw Failure(.notFound, "What answers at \(endpoint) is not a Roku.") }
        return record(
            device.text(of: "friendlyName") ?? "Roku", serial: device.text(of: "serialNumber"),
            model: device.text(of: "modelName"), at: endpoint)
    }

    private func record(_ title: String, serial: String?, model: String?, at endpoint: Endpoint) -> FacetRecord {
        var record = FacetRecord(
            id: "\(name):\(serial ?? endpoint.description)", driver: name, name: title.line() ?? "",
            address: endpoint.address.description, location: "http://\(endpoint)/", roles: [.remote, .player],
            rank: Self.rank)
        record.features = Self.features
        record.model = model?.line()
        // On any other port it is an emulator, on a computer that may run other devices too.
        record.ownsHost = endpoint.port == RokuClient.defaultPort
        return record
    }

    private static func endpoint(of lead: Lead) -> Endpoint? {
        switch lead {
        case .host(let address, let port): Endpoint(address, port: port ?? RokuClient.defaultPort)
        case .service: nil
        case .location(let url): endpoint(of: url)
        case .sighting(let sighting):
            WebAddress(sighting.location).flatMap(endpoint(of:)).flatMap {
                sighting.udn.contains(RokuClient.searchTarget) || $0.port == RokuClient.defaultPort ? $0 : nil
            }
        }
    }

    private static func endpoint(of url: WebAddress) -> Endpoint? {
        url.path == "/" ? url.address.map { Endpoint($0, port: url.port) } : nil
    }
}
