import HearthNet
import Synchronization
import UPnPKit

/// Finds UPnP renderers and servers, Sonos rooms and OpenHome players.
final class UPnPAdapter: DeviceAdapter {
    /// Where the common devices keep their descriptions, for one that is given by its address alone.
    private static let usualPlaces: [(port: UInt16, path: String)] = [
        (1400, "/xml/device_description.xml"), (8200, "/rootDesc.xml"), (9197, "/dmr"), (52323, "/dmr.xml"),
        (49152, "/description.xml"), (49494, "/description.xml"),
        (8721, "/renderer.xml"), (8721, "/openhome.xml"), (8721, "/server.xml"),
    ]

    let name = "upnp"
    /// Some players answer only a search for what they offer. Version 1 finds the later ones too.
    let searchTargets = [AVTransport.declaration.type, OpenHome.Product.declaration.type]

    private let inbox: EventInbox
    private let seen = Mutex<[String: DeviceDescription]>([:])

    init(inbox: EventInbox) { self.inbox = inbox }

    /// Every description that was read, also of routers, lamps and others that play nothing.
    var descriptions: [DeviceDescription] { seen.withLock { Array($0.values) } }

    func probe(_ lead: Lead) async throws -> [any Facet] {
        switch lead {
        case .sighting(let sighting):
            guard !sighting.udn.contains("roku:ecp"), let location = WebAddress(sighting.location) else { return [] }
            return try await facets(at: location)
        case .location(let location):
            return try await facets(at: location)
        case .host(let host, let port):
            // That is a Roku's port, and the one that a scan tries.
            guard port != 8060 else { return [] }
            let locations = Set(
                Self.usualPlaces.compactMap { WebAddress("http://\(host):\(port ?? $0.port)\($0.path)") })
            return await withTaskGroup { group in
                for location in locations {
                    group.addTask {
                        try? await withDeadline(.milliseconds(1200), waitingFor: "It") {
                            try await self.facets(at: location)
                        }
                    }
                }
                return await group.reduce(into: []) { $0 += $1 ?? [] }
            }
        }
    }

    func hearsEvents(from device: Device) async -> Bool? {
        let locations = device.facets.map(\.record.location)
        let root = descriptions.first { locations.contains($0.location) }
        let service =
            root?.service(RenderingControl.self) ?? root?.service(OpenHome.Product.self)
            ?? root?.service(ContentDirectory.self)
        return await Subscription(to: service.map(RemoteService.init)).trial(inbox: inbox, waiting: .seconds(2))
    }

    private func facets(at location: WebAddress) async throws -> [any Facet] {
        let root = try await DeviceDescription.fetch(from: location)
        seen.withLock { if $0.count < Limits.devices || $0[root.udn] != nil { $0[root.udn] = root } }
        func record(_ device: DeviceDescription, _ face: String, _ role: Role, rank: Int, named: String) -> FacetRecord
        {
            var record = FacetRecord(
                id: "\(device.udn)#\(face)", adapter: name, name: String(named.prefix(100)).printable,
                address: location.host,
                location: location.description, roles: [role], rank: rank)
            record.model = root.model.map { String($0.prefix(100)).printable }
            return record
        }
        if let sonos = SonosClient(root) {
            // A satellite or the second speaker of a pair is part of another room.
            let topology = try? await sonos.topology()
            if topology?.groups.isEmpty == false, topology?.group(of: sonos.own.uid) == nil { return [] }
            return [
                SonosPlayer(
                    root, client: sonos, record: record(root, "sonos", .player, rank: 30, named: root.name),
                    inbox: inbox)
            ]
        }
        /// The devices that offer a service. They go by the root's name, unless there are several, as in an amplifier with zones.
        func each(_ service: (some UPnPService).Type, make: (DeviceDescription, _ name: String) -> (any Facet)?)
            -> [any Facet]
        {
            let devices = root.allDevices.filter { $0.ownService(service) != nil }.prefix(16)
            return devices.compactMap { make($0, devices.count == 1 ? root.name : $0.name) }
        }
        return each(OpenHome.Product.self) {
            OpenHomePlayer($0, record: record($0, "openhome", .player, rank: 20, named: $1), inbox: inbox)
        }
            + each(AVTransport.self) {
                RendererPlayer($0, record: record($0, "renderer", .player, rank: 10, named: $1), inbox: inbox)
            }
            + each(ContentDirectory.self) {
                ServerBrowser($0, record: record($0, "server", .library, rank: 0, named: $1), inbox: inbox)
            }
    }
}
