import CSystem
import Glibc
import HearthBase

package struct Datagram: Sendable {
    package let bytes: [UInt8]
    package let source: Endpoint
    /// The address that it was sent to, which tells multicast from unicast.
    package let destination: IPv4Address
    /// The `NetworkInterface.index` that it came in on.
    package let interfaceIndex: UInt32
}

/// A UDP socket for unicast, broadcast and multicast.
package final class UDPSocket: Sendable {
    package let descriptor: Descriptor
    package let port: UInt16

    /// Binds a port, or any free one for 0. A `shared` port can be bound by other programs too, as SSDP and mDNS need.
    package init(address: IPv4Address = .any, port: UInt16 = 0, shared: Bool = false) throws {
        descriptor = try .socket(AF_INET, .datagram)
        if shared { try descriptor.setOption(SOL_SOCKET, SO_REUSEADDR, to: Int32(1)) }
        try descriptor.setOption(SOL_SOCKET, SO_BROADCAST, to: Int32(1))
        try descriptor.setOption(SOL_SOCKET, SO_RCVBUF, to: Int32(1 << 20))
        try descriptor.setOption(IPPROTO_IP, IP_PKTINFO, to: Int32(1))
        // Otherwise Linux also delivers the groups that other programs joined, on any interface.
        try descriptor.setOption(IPPROTO_IP, IP_MULTICAST_ALL, to: Int32(0))
        try descriptor.call("use UDP port \(port)") { fd in
            Endpoint(address, port: port).withSocketAddress { bind(fd, $0, $1) }
        }
        self.port = descriptor.localEndpoint.port
    }

    package func close() { descriptor.close() }

    package func setMulticastHops(_ hops: Int32) throws {
        try descriptor.setOption(IPPROTO_IP, IP_MULTICAST_TTL, to: hops)
    }

    /// Hears a multicast group on one interface. Joining twice does no harm.
    package func join(_ group: IPv4Address, on interface: NetworkInterface) throws {
        let request = ip_mreqn(imr_multiaddr: group.raw, imr_address: in_addr(), imr_ifindex: Int32(interface.index))
        do {
            try descriptor.setOption(IPPROTO_IP, IP_ADD_MEMBERSHIP, to: request)
        } catch let failure as Failure where failure.kind == .conflict {}
    }

    /// Sends at once, from any thread, out of `interface` if one is given. A full buffer throws.
    package func send(_ bytes: [UInt8], to target: Endpoint, via interface: NetworkInterface? = nil) throws {
        var route = in_pktinfo()
        if let interface {
            route.ipi_ifindex = Int32(interface.index)
            route.ipi_spec_dst = interface.address.raw
        }
        try descriptor.call("send to \(target)") { hc_send_datagram($0, bytes, bytes.count, target.raw, route) }
    }

    /// Waits for the next datagram.
    package func receive() async throws -> Datagram {
        var source = sockaddr_in()
        var arrival = in_pktinfo()
        let bytes = try await descriptor.receive("receive on UDP port \(port)", atMost: 65_536) {
            hc_receive_datagram($0, $1, 65_536, &source, &arrival)
        }
        return Datagram(
            bytes: bytes ?? [], source: Endpoint(source), destination: IPv4Address(arrival.ipi_addr),
            interfaceIndex: UInt32(clamping: arrival.ipi_ifindex))
    }
}
