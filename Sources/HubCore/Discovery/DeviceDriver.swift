import HearthBase
import HearthNet

/// All that the hub knows of one protocol: how its devices are found, and what they can do.
package protocol DeviceDriver: Sendable {
    /// Saved with each of its facets, so it never changes.
    static var name: String { get }
    static var signs: [Sign] { get }
    /// The keys of its remotes, if it has any.
    static var keys: (any KeyNames.Type)? { get }

    /// Every command pays for this, so it leaves anything costly for its first use.
    init(_ core: Core) throws

    /// What must run under `serve`, by the names that `doctor` gives them.
    var services: [String: Supervisor.Service] { get }

    /// Asks what is there. With a saved location, this is also how a device is confirmed.
    func probe(_ lead: Lead) async throws -> [any Facet]
    /// A facet for a saved device that does not answer, if it is of any use so: to wake it.
    func restore(_ record: FacetRecord) -> (any Facet)?
    /// What `doctor` should say of a device that has a facet of this driver's.
    func diagnose(_ device: Device) async -> [Finding]
    /// Lists a simulated device for `serve --demo`, and runs it until cancelled.
    func demonstrate() async throws
}

extension DeviceDriver {
    package static var keys: (any KeyNames.Type)? { nil }
    package var name: String { Self.name }
    package var services: [String: Supervisor.Service] { [:] }

    package func restore(_ record: FacetRecord) -> (any Facet)? { nil }
    package func diagnose(_ device: Device) async -> [Finding] { [] }
    package func demonstrate() async throws {}
}

/// How a driver's devices show themselves.
package enum Sign: Equatable, Sendable {
    /// An SSDP target to search for. A device whose UDN holds it is this driver's alone.
    case ssdp(target: String)
    /// An mDNS service type. Its facets are online for as long as they are announced.
    case mdns(type: String)
    /// A TCP port that only its devices use, and that a scan tries.
    case port(UInt16)
}

/// A reason to think that there is a device somewhere.
package enum Lead: Sendable {
    case sighting(SSDPSighting)
    case service(MDNSSighting)
    /// A saved `FacetRecord.location`, or a URL that the user gave.
    case location(WebAddress)
    /// An address that the user gave or a scan found. With no port, the driver tries its usual ones.
    case host(IPv4Address, port: UInt16?)

    /// Where a description is said to be. The other leads name none.
    var location: WebAddress? {
        switch self {
        case .sighting(let sighting): WebAddress(sighting.location)
        case .location(let location): location
        case .service, .host: nil
        }
    }

    func bears(_ sign: Sign) -> Bool {
        switch (self, sign) {
        case (.sighting(let sighting), .ssdp(let target)): sighting.udn.contains(target)
        case (.service(let sighting), .mdns(let type)): sighting.service.type == type
        case (.host(_, let given), .port(let port)): given == port
        default: false
        }
    }

    /// Those whose sign it bears or, if there are none, all.
    func drivers(among all: [any DeviceDriver]) -> [any DeviceDriver] {
        let marked = all.filter { type(of: $0).signs.contains(where: bears) }
        return marked.isEmpty ? all : marked
    }
}

/// The names that a driver's remotes give their keys.
package protocol KeyNames {
    /// As help shows them.
    static var names: [String] { get }
    /// Whether it is one of them, in any spelling that the remotes take.
    static func knows(_ name: String) -> Bool
}

extension Failure {
    package static func unknownKey(_ name: String, among names: [String]) -> Failure {
        let guess = name.suggestion(among: names)
        return Failure(.invalid, "There is no key called \"\(name)\".", hint: guess ?? "`hearthcast keys` lists them.")
    }
}
