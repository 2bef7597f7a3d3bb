import BeamKit
import HearthNet
import HubCore
import HubLive

/// Finds the screens that BeamRoom hosts share, such as iPhones.
package struct BeamDeviceDriver: ScreenDriver {
    package static let name = "beamroom"
    package static let signs = [Sign.mdns(type: BeamRoom.serviceType)]
    package static let transport: any ScreenTransport = BeamTransport()

    package init(_ core: Core) {}

    /// A screen lasts only as long as its announcement, so none is added by address.
    package func probe(_ lead: Lead) -> [any Facet] {
        guard case .service(let sighting) = lead else { return [] }
        let record = FacetRecord(screen: sighting, driver: name, feature: .watch, model: Self.transport.title, rank: 0)
        return record.map { [BeamScreen(record: $0, host: Endpoint(sighting.address, port: sighting.service.port))] }
            ?? []
    }
}

private struct BeamScreen: WatchableScreen {
    let record: FacetRecord
    let host: Endpoint

    func feed(viewerName: String) -> any ScreenFeed { BeamTransport().feed(from: host, viewerName: viewerName) }
}
