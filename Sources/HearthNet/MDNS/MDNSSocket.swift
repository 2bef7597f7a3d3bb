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
        for interface in network.lan {
            do { try socket.join(DNSMessage.group.address, on: interface) } catch {
                Log.detail("mDNS on \(interface.name): \(error)")
            }
        }
    }

    /// Sends on each interface in use the message that is made for its address.
    func multicast(_ message: (IPv4Address) -> DNSMessage) {
        for interface in network.lan { send(message(interface.address), via: interface) }
    }

    func send(_ message: DNSMessage, to target: Endpoint = DNSMessage.group, via interface: NetworkInterface) {
        do { try socket.send(message.bytes, to: target, via: interface) } catch { Log.detail("mDNS: \(error)") }
    }

    /// The next well-formed message from the local link of an interface in use.
    func receive() async throws -> Arrival {
        while true {
            let datagram = try await socket.receive()
            guard let interface = network.interface(receiving: datagram) else { continue }
            let isFromLink =
                datagram.destination == DNSMessage.group.address || interface.contains(datagram.source.address)
            // Malformed messages are dropped: anyone can send them.
            guard isFromLink, let message = try? DNSMessage.parse(datagram.bytes) else { continue }
            return Arrival(message: message, source: datagram.source, interface: interface)
        }
    }
}
