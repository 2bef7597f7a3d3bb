import CSystem
import Glibc
import HearthBase

/// One IPv4 address of one of this machine's interfaces.
package struct NetworkInterface: Hashable, Sendable {
    package let name: String
    package let index: UInt32
    package let address: IPv4Address
    package let netmask: IPv4Address
    var isPointToPoint = false
    var hasDefaultRoute = false

    package init(name: String, index: UInt32, address: IPv4Address, netmask: IPv4Address) {
        self.name = name
        self.index = index
        self.address = address
        self.netmask = netmask
    }

    package var isLoopback: Bool { address.isLoopback }
    package var broadcast: IPv4Address { IPv4Address(bits: address.bits | ~netmask.bits) }

    /// Whether `other` is in the same subnet.
    package func contains(_ other: IPv4Address) -> Bool { (other.bits ^ address.bits) & netmask.bits == 0 }

    /// Whether it leads to a home network, rather than to the internet, to containers or into a VPN.
    var leadsHome: Bool {
        let virtual = [
            "docker", "br-", "veth", "virbr", "lxc", "lxd", "incus", "cni", "podman", "flannel", "vmnet", "vboxnet",
            "tun", "tap", "wg", "tailscale", "zt", "ppp",
        ]
        let isVirtual = isPointToPoint || virtual.contains(where: name.hasPrefix)
        let isHomeLink = hasDefaultRoute || !isVirtual
        return address.isPrivate && isHomeLink
    }

    /// Every interface that is up and has a link, the one with the default route first.
    package static func all() -> [NetworkInterface] {
        var list: UnsafeMutablePointer<ifaddrs>?
        guard getifaddrs(&list) == 0, let first = list else { return [] }
        defer { freeifaddrs(list) }
        let routed = namesWithDefaultRoute()
        let found = sequence(first: first.pointee) { $0.ifa_next?.pointee }.compactMap { entry -> NetworkInterface? in
            guard Int(entry.ifa_flags) & Int(IFF_RUNNING) != 0 else { return nil }
            guard let address = Endpoint(entry.ifa_addr)?.address, let netmask = Endpoint(entry.ifa_netmask)?.address
            else { return nil }
            let name = String(cString: entry.ifa_name).prefix { $0 != ":" }
            var interface = NetworkInterface(
                name: String(name), index: if_nametoindex(String(name)), address: address, netmask: netmask)
            interface.isPointToPoint = Int(entry.ifa_flags) & Int(IFF_POINTOPOINT) != 0
            interface.hasDefaultRoute = routed.contains(name)
            return interface
        }
        return found.filter(\.hasDefaultRoute) + found.filter { !$0.hasDefaultRoute }
    }

    private static func namesWithDefaultRoute() -> [Substring] {
        let table = open("/proc/net/route", O_RDONLY | O_CLOEXEC)
        defer { close(table) }
        let rows = readAll(from: table).split(separator: "\n").map { $0.split(separator: "\t") }
        return rows.compactMap { row in
            let isDefaultRoute = row.count > 7 && row[1] == "00000000" && row[7] == "00000000"
            return isDefaultRoute ? row[0] : nil
        }
    }
}
