import HearthNet
import RokuKit

/// Finds Rokus.
struct RokuAdapter: DeviceAdapter {
    /// Above the UPnP renderer that some Rokus also offer, which answers only while its app is open.
    private static let rank = 100

    let network: Network
    var name: String { "roku" }
    var searchTargets: [String] { [RokuClient.searchTarget] }

    func probe(_ lead: Lead) async throws -> [any Facet] {
        guard let endpoint = Self.endpoint(of: lead) else { return [] }
        return [try await facet(at: endpoint)]
    }

    func restore(_ record: FacetRecord) -> (any Facet)? {
        guard let endpoint = WebAddress(record.location).flatMap(Self.endpoint(of:)) else { return nil }
        let serial = record.id.split(once: ":").map { String($0.after) }
        return RokuFacet(record: record, client: RokuClient(endpoint, serialNumber: serial), network: network)
    }

    func facet(at endpoint: Endpoint, isSimulated: Bool = false) async throws -> RokuFacet {
        let client = RokuClient(endpoint)
        var record: FacetRecord
        if let info = try await client.identify() {
            record = self.record(info.name, serial: info.serialNumber ?? info.udn, model: info.model, at: endpoint)
            record.macAddresses = info.macAddresses.map(\.description)
        } else {
            record = try await recordFromDescription(at: endpoint)
        }
        record.isSimulated = isSimulated
        return RokuFacet(record: record, client: client, network: network)
    }

    /// A Roku with control disabled still serves its UPnP description, so it can be listed and the setting named.
    private func recordFromDescription(at endpoint: Endpoint) async throws -> FacetRecord {
        let reply = try await HTTPCall("GET", "http://\(endpoint)/").send()
        guard let device = try? XMLElement.parse(reply.body).child("device"),
            device.text(of: "deviceType")?.hasPrefix("urn:roku-com:") == true
        else { throw Failure(.notFound, "What answers at \(endpoint) is not a Roku.") }
        return record(
            device.text(of: "friendlyName") ?? "Roku", serial: device.text(of: "serialNumber"),
            model: device.text(of: "modelName"), at: endpoint)
    }

    private func record(_ title: String, serial: String?, model: String?, at endpoint: Endpoint) -> FacetRecord {
        var record = FacetRecord(
            id: "\(name):\(serial ?? endpoint.description)", adapter: name, name: title.prefix(100).printable,
            address: endpoint.address.description, location: "http://\(endpoint)/", roles: [.remote, .player],
            rank: Self.rank)
        record.model = model?.prefix(100).printable
        // On any other port it is an emulator, on a computer that may run other devices too.
        record.ownsHost = endpoint.port == RokuClient.defaultPort
        return record
    }

    private static func endpoint(of lead: Lead) -> Endpoint? {
        switch lead {
        case .host(let address, let port): Endpoint(address, port: port ?? RokuClient.defaultPort)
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
