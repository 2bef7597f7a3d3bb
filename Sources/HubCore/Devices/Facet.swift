import HearthNet
import MediaModel

/// What a device is good for, in the user's terms.
package enum Role: String, Codable, CaseIterable, Sendable {
    case remote, player, library, screen
}

/// One protocol's view of a device. It declares features in its record, and conforms to their protocols.
package protocol Facet: Sendable {
    var record: FacetRecord { get }
    /// What to do instead, for a user who asks for a feature that it lacks.
    func advice(lacking feature: Feature) -> String?
}

extension Facet {
    package func advice(lacking feature: Feature) -> String? { nil }
}

/// What is known of a facet.
package struct FacetRecord: Equatable, Sendable {
    /// Its identity, whatever its address: a number of the device's own, in a form that no other driver uses.
    package var id: String
    /// The `DeviceDriver.name` that found it.
    package var driver: String
    package var name: String
    /// The name by which it is matched with other facets, if its own has an ending that theirs lack.
    package var matchingName: String?
    /// The host's address, without a port.
    package var address: String
    /// The URL at which its driver can find it again.
    package var location: String
    package var roles: Set<Role>
    package var features: Set<Feature> = []
    /// Of a device's facets that have a feature, the highest rank serves it. The highest also names the device.
    package var rank: Int
    package var model: String?
    /// Facets that share one of these are one device, whatever their names.
    package var hardwareIDs: Set<String> = []
    package var macAddresses: [String] = []
    /// True for a closed box, where whatever else answers at the address is the same device.
    package var ownsHost = false
    /// True for what answers at another device's address, as a group does at its leader's. It is never merged with that.
    package var borrowsHost = false
    /// True for what is never saved, and leaves the list when it goes: a browser tab, a shared screen.
    package var isTransient = false
    package var isSimulated = false
    /// True until the user has paired with it. Its features cannot be used before that.
    package var needsPairing = false
    /// Why the hub cannot use it, as a sentence. It is not saved.
    package var problem: String?

    package init(
        id: String, driver: String, name: String, address: String, location: String, roles: Set<Role>, rank: Int = 0
    ) {
        self.id = id
        self.driver = driver
        self.name = name
        self.address = address
        self.location = location
        self.roles = roles
        self.rank = rank
    }

    package var isSaved: Bool { !isTransient && !isSimulated }

    /// Who an address is taken to come from when this facet gives it.
    package var provenance: Provenance { Provenance(IPv4Address(address)) }

    func sharesHardware(with other: FacetRecord) -> Bool {
        isSaved == other.isSaved && !hardwareIDs.isDisjoint(with: other.hardwareIDs)
    }

    /// Whether two facets seem to be of one physical device. A computer may run several players, so sharing an
    /// address is not enough.
    func resembles(_ other: FacetRecord) -> Bool {
        let areLasting = isSaved && other.isSaved
        guard address == other.address, areLasting, !borrowsHost, !other.borrowsHost else { return false }
        if ownsHost || other.ownsHost { return ownsHost != other.ownsHost || driver != other.driver }
        let isRival = driver == other.driver && roles == other.roles && rank == other.rank
        return !isRival && plainName == other.plainName
    }

    private var plainName: String { (matchingName ?? name).lowercased().filter { $0.isLetter || $0.isNumber } }
}
