import FoundationEssentials
import HearthBase

/// One physical device at one moment, with every way of reaching it.
package struct Device: Sendable {
    package let summary: DeviceSummary
    /// The facets that can be used now, highest rank first.
    package let facets: [any Facet]
    /// Every facet that it is known to have, highest rank first.
    package let records: [FacetRecord]
    package var standIn: StandIn?

    package var id: String { summary.id }
    package var name: String { summary.name }
    package var isOnline: Bool { summary.online }

    /// Whether it outlasts the process, as a tab or a simulated device does not.
    package var isSaved: Bool { records.allSatisfy(\.isSaved) }

    /// The device whose queue it plays.
    package var leaderID: String { standIn?.leaderID ?? id }

    /// The device as it is by itself, in no group.
    package var alone: Device { Device(summary: summary, facets: facets, records: records) }

    /// Whether this is its id, or was before it was merged with another.
    package func isKnown(as savedID: String) -> Bool {
        id == savedID || records.contains { DeviceTable.deviceID(for: $0) == savedID }
    }

    /// Throws for a device that leaves for good when it goes, so that nothing should be set up for it.
    package func checkIsLasting() throws(Failure) {
        guard records.allSatisfy(\.isTransient) else { return }
        throw Failure(.unsupported, "\(name) is a device only for as long as it is open.", hint: "Choose another.")
    }

    /// The facets that are asked for a feature.
    package func facets(for feature: Feature) -> [any Facet] {
        guard let standIn, StandIn.replaced.contains(feature) else { return facets }
        return [standIn.player]
    }

    /// The highest-ranked facet that has a capability, as in `offering(.volume)`.
    package func offering<Interface>(_ capability: Capability<Interface>) -> Interface? {
        for facet in facets(for: capability.feature) where !facet.record.needsPairing {
            if let capable = facet.offering(capability) { return capable }
        }
        return nil
    }

    /// As `offering`, or an error that says why the device cannot do that.
    package func require<Interface>(_ capability: Capability<Interface>) throws(Failure) -> Interface {
        guard let capable = offering(capability) else { throw refusal(of: capability.feature) }
        return capable
    }

    /// The highest-ranked player that has all of `features` or, if none has, the highest-ranked of all.
    package func player(preferring features: Set<Feature>) throws(Failure) -> any Player {
        let able = facets(for: .play).first {
            !$0.record.needsPairing && $0.record.features.isSuperset(of: features.union([.play]))
        }
        if let player = able?.offering(.play) { return player }
        return try require(.play)
    }

    /// Throws unless some facet that can be used now declares `feature`.
    package func check(_ feature: Feature) throws(Failure) {
        let isAble = facets(for: feature).contains { !$0.record.needsPairing && $0.record.features.contains(feature) }
        guard isAble else { throw refusal(of: feature) }
    }

    private func refusal(of feature: Feature) -> Failure {
        let facets = facets(for: feature)
        if facets.contains(where: { $0.record.needsPairing && $0.record.features.contains(feature) }) {
            return Failure(.forbidden, "\(name) cannot \(feature.deed) until it is paired with the hub.")
        }
        return .cannot(feature, device: name, advice: facets.lazy.compactMap { $0.advice(lacking: feature) }.first)
    }
}

extension Device {
    /// A player that has left the list, as a browser tab does, and is known only by the queue that it left behind.
    package init(departedPlayer id: String, name: String, lastSeen: Date) {
        let summary = DeviceSummary(
            id: id, name: name, address: "", online: false, roles: [.player], features: [], model: nil,
            simulated: false, isDefault: false, lastSeen: lastSeen)
        self.init(summary: summary, facets: [], records: [])
    }
}

/// A device as the API and `devices --json` give it.
package struct DeviceSummary: Codable, Equatable, Sendable {
    package let id: String
    package let name: String
    package let address: String
    package let online: Bool
    package let roles: [Role]
    /// What it can do, or could when it was last seen.
    package let features: [Feature]
    package let model: String?
    package let simulated: Bool
    package var isDefault: Bool
    package let lastSeen: Date
    /// Why the hub cannot play on it, though it answers.
    package var problem: String?
}
