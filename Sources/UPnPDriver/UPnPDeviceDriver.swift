import HearthBase
import HearthNet
import HubCore
import Synchronization
import UPnPKit

/// Finds UPnP renderers and servers, Sonos rooms and OpenHome players.
package final class UPnPDeviceDriver: DeviceDriver {
    /// Where the common devices keep their descriptions, for one that is given by its address alone.
    private static let usualPlaces: [(port: UInt16, path: String)] = [
        (1400, "/xml/device_description.xml"), (8200, "/rootDesc.xml"), (9197, "/dmr"), (52323, "/dmr.xml"),
        (49152, "/description.xml"), (49494, "/description.xml"),
        (8721, "/renderer.xml"), (8721, "/openhome.xml"), (8721, "/server.xml"),
    ]

    package static let name = "upnp"
    /// Some players answer only a search for what they offer. Version 1 finds the later ones too.
    package static let signs = [AVTransport.declaration.type, OpenHome.Product.declaration.type].map(Sign.ssdp)

    let core: Core
    private let inbox: EventInbox
    private let survey: FeatureSurvey
    private let seen = Mutex<[String: DeviceDescription]>([:])

    package init(_ core: Core) {
        self.core = core
        let inbox = EventInbox { try core.mediaPort.open() }
        core.mediaPort.mount("/\(EventInbox.prefix)/", bodyLimit: Limits.replyBytes) { try await inbox.receive($0) }
        self.inbox = inbox
        survey = FeatureSurvey(core)
    }

    /// Every description that was read, also of routers, lamps and others that play nothing.
    var descriptions: [DeviceDescription] { seen.withLock { Array($0.values) } }

    package func probe(_ lead: Lead) async throws -> [any Facet] {
        switch lead {
        case .sighting(let sighting):
            guard let location = WebAddress(sighting.location) else { return [] }
            return await facets(of: try await DeviceDescription.fetch(from: location), at: location, isNew: true)
        case .service:
            return []
        case .location(let location):
            return await facets(of: try await DeviceDescription.fetch(from: location), at: location, isNew: false)
        case .host(let host, let port):
            let locations = Set(
                Self.usualPlaces.compactMap { WebAddress("http://\(host):\(port ?? $0.port)\($0.path)") })
            return await withTaskGroup { group in
                for location in locations {
                    group.addTask {
                        // Most of these places have nothing at them.
                        let root = try? await withDeadline(.milliseconds(1200), waitingFor: "It") {
                            try await DeviceDescription.fetch(from: location)
                        }
                        guard let root else { return [any Facet]() }
                        return await self.facets(of: root, at: location, isNew: true)
                    }
                }
                return await group.reduce(into: []) { $0 += $1 }
            }
        }
    }

    package func diagnose(_ device: Device) async -> [Finding] {
        guard let arrives = await hearsEvents(from: device) else { return [] }
        guard !arrives else { return [Finding("events", .ok, "\(device.name) can call this machine.")] }
        let port = core.options.isServing ? "TCP port \(core.options.mediaPort)" : "TCP connections"
        return [
            Finding(
                "events", .problem,
                "\(device.name) cannot call this machine, so it can neither report changes nor fetch files from here.",
                advice: "Let the firewall accept \(port) from the home network.")
        ]
    }

    /// Nil if the device offers no events, or grants no subscription.
    private func hearsEvents(from device: Device) async -> Bool? {
        let locations = device.facets.map(\.record.location)
        let root = descriptions.first { locations.contains($0.location) }
        let service =
            root?.service(RenderingControl.self) ?? root?.service(OpenHome.Product.self)
            ?? root?.service(ContentDirectory.self)
        return await Subscription(to: service.map(RemoteService.init)).trial(inbox: inbox, waiting: .seconds(2))
    }

    /// - Parameter isNew: False if it is only being checked on.
    private func facets(of root: DeviceDescription, at location: WebAddress, isNew: Bool) async -> [any Facet] {
        seen.withLock { if $0.count < Limits.devices || $0[root.udn] != nil { $0[root.udn] = root } }
        @Sendable func record(_ device: DeviceDescription, _ kind: FacetKind, named title: String) async -> FacetRecord
        {
            var record = FacetRecord(
                id: "\(device.udn)#\(kind.rawValue)", driver: name, name: title.line() ?? "",
                address: location.host, location: location.description, roles: [kind.role], rank: kind.rank)
            record.model = root.model?.line()
            record.hardwareIDs = [device.udn]
            record.matchingName = Self.nameWithoutProtocol(record.name)
            if isNew { survey.forget(record.id) }
            record.features = await survey.features(of: device, as: kind, facetID: record.id)
            return record
        }
        if let sonos = SonosClient(root) {
            // A satellite or the second speaker of a pair is part of another room.
            let topology = await attempt("Reading the Sonos topology", sonos.topology)
            if topology?.groups.isEmpty == false, topology?.group(of: sonos.own.uid) == nil { return [] }
            return [
                SonosPlayer(root, client: sonos, record: await record(root, .sonos, named: root.name), inbox: inbox)
            ]
        }
        /// The devices that offer a service. They go by the root's name, unless there are several, as in an amplifier with zones.
        func each(_ service: (some UPnPService).Type, as kind: FacetKind) -> [(
            DeviceDescription, FacetKind, title: String
        )] {
            let devices = root.allDevices.filter { $0.ownService(service) != nil }.prefix(16)
            return devices.map { ($0, kind, devices.count == 1 ? root.name : $0.name) }
        }
        let all =
            each(OpenHome.Product.self, as: .openhome) + each(AVTransport.self, as: .renderer)
            + each(ContentDirectory.self, as: .server)
        return await all.concurrentMap { [inbox] device, kind, title -> (any Facet)? in
            // A server that is all its root has to offer goes by its own name.
            let record = await record(device, kind, named: kind == .server && all.count == 1 ? device.name : title)
            return switch kind {
            case .openhome: OpenHomePlayer(device, record: record, inbox: inbox)
            case .renderer: RendererPlayer(device, record: record, inbox: inbox)
            case .server: ServerBrowser(device, record: record, inbox: inbox)
            case .sonos: nil
            }
        }.compactMap(\.self)
    }

    /// Players with two root devices add "UPnP/AV" to the name of one.
    static func nameWithoutProtocol(_ name: String) -> String? {
        let letters = name.lowercased().filter { $0.isLetter || $0.isNumber }
        return letters.hasSuffix("upnpav") ? String(letters.dropLast(6)) : nil
    }
}

/// The views that a UPnP device can give. The names end their facets' saved ids.
enum FacetKind: String {
    case sonos, openhome, renderer, server

    var role: Role { self == .server ? .library : .player }

    var rank: Int {
        switch self {
        case .sonos: 30
        case .openhome: 20
        case .renderer: 10
        case .server: 0
        }
    }
}
