import HearthNet
import Synchronization

/// A shared screen in the list of devices.
struct ScreenFacet: Facet {
    let host: ScreenHost

    var record: FacetRecord {
        // The ports are part of the location, so that a change of either replaces the facet.
        let location = "\(host.page ?? "http://\(host.address)")/#\(host.beamPort ?? 0)"
        var record = FacetRecord(
            id: "screen-" + Digest.sha256("\(host.name)@\(host.address)".utf8).prefix(6).hex,
            adapter: ScreenAdapter.name,
            name: host.name, address: "\(host.address)", location: location, roles: [.screen])
        record.model = host.pagePort == nil ? "BeamRoom" : Product.name
        record.isTransient = true
        return record
    }
}

/// Finds shared screens by Bonjour.
struct ScreenAdapter: DeviceAdapter {
    static let name = "screen"

    var name: String { Self.name }
    let network: Network

    /// A screen lasts only as long as its announcement, so none is added by address.
    func probe(_ lead: Lead) -> [any Facet] { [] }

    func discover(into devices: Devices) async throws {
        let known = Mutex<Set<String>>([])
        try await ScreenHost.browse(network) { hosts in
            let facets = hosts.map(ScreenFacet.init)
            let ids = Set(facets.map(\.record.id))
            for id in known.withLock({ exchange(&$0, with: ids) }).subtracting(ids) { devices.lost(id) }
            for facet in facets { _ = try? devices.found(facet) }
        }
    }
}
