import FoundationEssentials

@testable import HubCore

struct PlainFacet: Facet {
    var record: FacetRecord

    init(_ id: String, _ name: String, at host: Int = 2, _ role: Role = .player, rank: Int = 0, ownsHost: Bool = false)
    {
        record = FacetRecord(
            id: id, driver: "plain", name: name, address: "10.0.0.\(host)", location: "http://10.0.0.\(host):8060/",
            roles: [role], rank: rank)
        record.ownsHost = ownsHost
        record.matchingName = name.split(once: "-").map { String($0.before) }
    }
}

extension DeviceTable {
    init(finding facets: [PlainFacet]) throws {
        self.init()
        for facet in facets { _ = try add(facet, at: .now) }
    }

    var devices: [Device] { entries.values.map(device).sorted { $0.name < $1.name } }
    var picture: [String] {
        devices.map { "\($0.name): \($0.summary.roles.map(\.rawValue).joined(separator: " "))" }
    }
}
