import HearthNet

/// What a device is good for, in the user's terms.
package enum Role: String, Codable, CaseIterable, Sendable {
    case remote, player, library, screen
}

/// One protocol's view of a device. It offers capabilities by conforming to their protocols, such as `Player`.
package protocol Facet: Sendable {
    var record: FacetRecord { get }
}

/// What is known and saved of a facet.
package struct FacetRecord: Codable, Equatable, Sendable {
    /// Its identity, whatever its address: a UDN, or a serial number after the adapter's name.
    package var id: String
    /// The `DeviceAdapter.name` that found it.
    package var adapter: String
    package var name: String
    /// The host's address, without a port.
    package var address: String
    /// The URL at which its adapter can find it again.
    package var location: String
    package var roles: Set<Role>
    /// Of a device's facets that offer a capability, the highest rank serves it. The highest also names the device.
    package var rank: Int
    package var model: String?
    package var macAddresses: [String] = []
    /// True for a closed box such as a Roku, where whatever else answers at the address is the same device.
    package var ownsHost = false
    /// True for what is never saved, and leaves the list when it goes: a browser tab, a shared screen.
    package var isTransient = false
    package var isSimulated = false

    package init(
        id: String, adapter: String, name: String, address: String, location: String, roles: Set<Role>, rank: Int = 0
    ) {
        (self.id, self.adapter, self.name, self.address) = (id, adapter, name, address)
        (self.location, self.roles, self.rank) = (location, roles, rank)
    }

    var isSaved: Bool { !isTransient && !isSimulated }

    /// Whether two facets are faces of one physical device. A computer may run several players, so sharing an
    /// address is not enough.
    func isKin(of other: FacetRecord) -> Bool {
        guard address == other.address, isSaved, other.isSaved else { return false }
        if ownsHost || other.ownsHost { return ownsHost != other.ownsHost }
        let isRival = (adapter, roles, rank) == (other.adapter, other.roles, other.rank)
        return !isRival && plainName == other.plainName
    }

    /// Players with two root devices add "UPnP/AV" to the name of one.
    private var plainName: Substring {
        let letters = name.lowercased().filter { $0.isLetter || $0.isNumber }
        return letters.dropLast(letters.hasSuffix("upnpav") ? 6 : 0)
    }
}

/// A reason to think that there is a device somewhere.
package enum Lead: Sendable {
    case sighting(SSDPSighting)
    /// A saved `FacetRecord.location`, or a URL that the user gave.
    case location(WebAddress)
    /// An address that the user gave or a scan found. With no port, the adapter tries its usual ones.
    case host(IPv4Address, port: UInt16?)
}

/// Finds the facets of one protocol.
package protocol DeviceAdapter: Sendable {
    var name: String { get }
    /// SSDP targets to search for besides `ssdp:all`.
    var searchTargets: [String] { get }

    /// Asks what is there. A lead that is plainly another protocol's gives an empty list without asking.
    func probe(_ lead: Lead) async throws -> [any Facet]

    /// A facet for a saved device that does not answer, if it is of any use so: to wake it.
    func restore(_ record: FacetRecord) -> (any Facet)?

    /// Finds facets by means other than SSDP until cancelled, telling `devices.found` and `devices.lost`.
    func discover(into devices: Devices) async throws
}

extension DeviceAdapter {
    package var searchTargets: [String] { [] }
    package func restore(_ record: FacetRecord) -> (any Facet)? { nil }
    package func discover(into devices: Devices) async throws {}
}
