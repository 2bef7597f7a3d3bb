import HearthBase

/// Port 5353, shared with Avahi and with anything else that speaks multicast DNS on this machine.
struct MDNSSocket: Sendable {
    struct Arrival {
        let message: DNSMessage
        let source: Endpoint
        let interface: NetworkInterface
    }

    let network: Network
    private let socket: UDPSocket

    init(network: Network) throws {
        self.network = network
        socket = try UDPSocket(port: DNSMessage.group.port, shared: true)
        try socket.setMulticastHops(255)
    }

    /// Hears the interfaces now in use.
    func join() {
        for interface in network.lan { try? socket.join(DNSMessage.group.address, on: interface) }
    }

    func send(_ message: DNSMessage, to target: Endpoint = DNSMessage.group, via interface: NetworkInterface) {
        do { try socket.send(message.bytes, to: target, via: interface) } catch { Log.detail("mDNS: \(error)") }
    }

    /// The next well-formed message from the local link of an interface in use.
    func receive() async throws -> Arrival {
        while true {
            let datagram = try await socket.receive()
            guard let interface = network.interface(receiving: datagram),
                datagram.destination == DNSMessage.group.address || interface.contains(datagram.source.address),
                let message = try? DNSMessage.parse(datagram.bytes)
            else { continue }
            return Arrival(message: message, source: datagram.source, interface: interface)
        }
    }
}
