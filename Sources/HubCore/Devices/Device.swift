import FoundationEssentials
import HearthNet

/// One physical device at one moment, with every way of reaching it.
package struct Device: Sendable {
    package let summary: DeviceSummary
    /// The facets that can be used now, highest rank first.
    package let facets: [any Facet]
    /// Every facet that it is known to have, highest rank first.
    package let records: [FacetRecord]

    package var id: String { summary.id }
    package var name: String { summary.name }
    package var isOnline: Bool { summary.online }

    /// The best facet that offers a capability, as in `capability((any Player).self)`.
    package func capability<Capability>(_: Capability.Type) -> Capability? {
        for case let capable as Capability in facets { return capable }
        return nil
    }

    /// As `capability`, or an error that says the device cannot do `deed`, such as "set its volume".
    package func require<Capability>(_ type: Capability.Type, to deed: String) throws -> Capability {
        guard let capable = capability(type) else { throw Failure(.unsupported, "\(name) cannot \(deed).") }
        return capable
    }
}

/// A device as the API and `devices --json` give it.
package struct DeviceSummary: Codable, Equatable, Sendable {
    package let id: String
    package let name: String
    package let address: String
    package let online: Bool
    package let roles: [Role]
    package let model: String?
    package let simulated: Bool
    package var isDefault: Bool
    package let lastSeen: Date
}
