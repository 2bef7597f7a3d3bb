/// A service to announce by DNS-SD (RFC 6763).
package struct MDNSService: Equatable, Sendable {
    /// The instance name, which people see.
    package var name: String
    /// Such as `_http._tcp`.
    package let type: String
    package var port: UInt16
    package var text: [String: String]

    package init(name: String, type: String, port: UInt16, text: [String: String] = [:]) {
        self.name = name
        self.type = type
        self.port = port
        self.text = text
    }
}

/// A service that was announced on the network, by this process or another.
package struct MDNSSighting: Equatable, Sendable {
    package let service: MDNSService
    /// The address that the announcement came from, so that none can point at another host.
    package let address: IPv4Address

    package var endpoint: Endpoint { Endpoint(address, port: service.port) }

    package init(service: MDNSService, address: IPv4Address) {
        self.service = service
        self.address = address
    }
}
