import CSystem
import Glibc
import HearthBase
import Synchronization

/// The interfaces that the hub may use, kept current as they come and go.
package final class Network: Sendable {
    private let chosen: [String]
    private let current = Mutex<[NetworkInterface]?>(nil)
    private let updates = Broadcast<[NetworkInterface]>()

    /// - Parameter chosen: Names or addresses from `--interface`. With none, every interface that leads home is used.
    package init(only chosen: [String] = []) { self.chosen = chosen }

    /// The interfaces in use, loopback among them.
    package var interfaces: [NetworkInterface] {
        current.withLock { current in
            current = current ?? Self.select(from: NetworkInterface.all(), chosen: chosen)
            return current ?? []
        }
    }

    /// The interfaces in use that lead to other machines: where to multicast.
    package var lan: [NetworkInterface] { interfaces.filter { !$0.isLoopback } }

    /// `lan` as it is now, and again after each change. Changes come only while `run()` runs.
    package func changes() -> AsyncStream<[NetworkInterface]> { updates.subscribe(keeping: 1, startingWith: lan) }

    /// The same without the first.
    package func laterChanges() -> AsyncStream<[NetworkInterface]> { updates.subscribe(keeping: 1) }

    /// Whether `address` is this machine's own on an interface in use.
    package func owns(_ address: IPv4Address) -> Bool {
        address.isLoopback || interfaces.contains { $0.address == address }
    }

    /// The interface in use whose subnet holds `address`.
    package func interface(containing address: IPv4Address) -> NetworkInterface? {
        interfaces.first { $0.contains(address) }
    }

    /// The interface in use that a datagram came in on, or nil if it should be ignored.
    package func interface(receiving datagram: Datagram) -> NetworkInterface? {
        let candidates = interfaces.filter { $0.index == datagram.interfaceIndex }
        return candidates.first { $0.contains(datagram.source.address) } ?? candidates.first
    }

    /// Follows the kernel's news of links, addresses and routes until cancelled.
    package func run() async throws {
        let news = try Descriptor.socket(AF_NETLINK, .datagram)
        let groups = UInt32(RTMGRP_LINK | RTMGRP_IPV4_IFADDR | RTMGRP_IPV4_ROUTE)
        let address = sockaddr_nl(nl_family: sa_family_t(AF_NETLINK), nl_pad: 0, nl_pid: 0, nl_groups: groups)
        try news.call("watch the network") { fd in withSockaddr(address) { bind(fd, $0, $1) } }
        while !Task.isCancelled {
            let found = Self.select(from: NetworkInterface.all(), chosen: chosen)
            if let old = current.withLock({ exchange(&$0, with: found) }), old != found { updates.send(lan) }
            // An overrun is news too.
            _ = try? await news.read()
        }
    }

    static func select(from all: [NetworkInterface], chosen: [String]) -> [NetworkInterface] {
        all.filter { interface in
            let isChosen = chosen.contains(interface.name) || chosen.contains("\(interface.address)")
            return interface.isLoopback || (chosen.isEmpty ? interface.leadsHome : isChosen)
        }
    }
}
