import HearthBase
import HearthNet

/// A UPnP device that this process offers.
package struct HostedDevice: Sendable {
    /// What a description says of a device, besides its services.
    package struct Details: Sendable {
        package var name: String
        package var manufacturer = Product.name
        package var modelName = Product.name
        package var modelNumber = Product.version
        /// Such as `DMS-1.50`.
        package var dlnaClass: String?
        /// Further elements in order. The prefixes `dlna` and `sec` are declared.
        package var extras: [(name: String, text: String)] = []
    }

    /// Where the description is, such as `/server.xml`. An embedded device's only gives its services their paths.
    package let path: String
    /// Such as `urn:schemas-upnp-org:device:MediaServer:1`.
    package let type: String
    package let udn: String
    package var details: Details
    package let services: [HostedService]
    package var embedded: [HostedDevice] = []
    /// Changes the details for a client that needs something special.
    package var tailor: (@Sendable (HTTPRequest, inout Details) -> Void)?

    package init(
        path: String, type: String, udn: String, name: String, dlnaClass: String? = nil, services: [HostedService]
    ) {
        self.path = path
        self.type = type
        self.udn = udn
        self.services = services
        details = Details(name: name, dlnaClass: dlnaClass)
    }

    /// A UDN that is the same whenever `seed` is.
    package static func udn(from seed: String) -> String {
        var bytes = Array(Digest.sha1(seed.utf8).prefix(16))
        bytes[6] = bytes[6] & 0x0F | 0x50  // UUID version 5
        bytes[8] = bytes[8] & 0x3F | 0x80  // The variant of RFC 4122
        return "uuid:" + [0..<4, 4..<6, 6..<8, 8..<10, 10..<16].map { Array(bytes[$0]).hex }.joined(separator: "-")
    }

    /// What the paths of its services start with, unless they were given others: `/server` for `/server.xml`.
    var servicePrefix: String { String(path.prefix { $0 != "." }) }

    /// Itself and every device inside it.
    var tree: [HostedDevice] { [self] + embedded.flatMap(\.tree) }

    func paths(of service: HostedService) -> HostedService.Paths {
        let base = "\(servicePrefix)/\(service.declaration.name)"
        return service.paths ?? .init(scpd: base + "/scpd.xml", control: base + "/control", events: base + "/events")
    }
}
