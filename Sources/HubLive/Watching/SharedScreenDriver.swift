import HearthBase
import HubCore

/// Finds the screens that `hearthcast share` offers by WebRTC.
package struct SharedScreenDriver: DeviceDriver {
    package static let name = "screen"
    package static let signs = [Sign.mdns(type: ScreenShare.serviceType)]

    package init(_ core: Core) {}

    /// A screen lasts only as long as its announcement, so none is added by address.
    package func probe(_ lead: Lead) -> [any Facet] {
        guard case .service(let sighting) = lead else { return [] }
        let record = FacetRecord(screen: sighting, driver: name, feature: .screenPage, model: Product.name, rank: 10)
        return record.map { [ScreenPage(record: $0)] } ?? []
    }
}

/// A screen with a page of its own, which is encrypted and has sound.
struct ScreenPage: Facet {
    let record: FacetRecord

    var url: String { record.location }

    func advice(lacking feature: Feature) -> String? { feature == .watch ? "Open its own page." : nil }
}

extension Capability<ScreenPage> {
    static var screenPage: Self { Self(.screenPage) }
}
