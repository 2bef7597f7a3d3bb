import HearthBase
import HearthNet

/// Knocks on a few ports across the subnet, for networks that lose multicast.
enum SubnetScan {
    static let maximumAddresses = 1_024
    private static let width = 37
    private static let patience = Duration.milliseconds(1200)

    /// The neighbours nearest to this machine, shared between its interfaces and never more than the limit.
    static func addresses(around interfaces: [NetworkInterface]) -> [IPv4Address] {
        interfaces.flatMap { interface in
            let own = Int(interface.address.bits)
            let network = Int(interface.address.bits & interface.netmask.bits)
            let window =
                max(
                    network + 1, own - maximumAddresses)..<max(
                    network + 1, min(Int(interface.broadcast.bits), own + maximumAddresses + 1))
            return window.filter { $0 != own }.sorted { (abs($0 - own), $0) < (abs($1 - own), $1) }
                .prefix(maximumAddresses / interfaces.count).map { IPv4Address(bits: UInt32(truncatingIfNeeded: $0)) }
        }
    }

    static func run(over addresses: [IPv4Address], ports: [UInt16], found: @escaping @Sendable (Endpoint) async -> Void)
        async
    {
        let endpoints = addresses.flatMap { address in ports.map { Endpoint(address, port: $0) } }
        await endpoints.concurrentForEach(width: width * max(1, ports.count)) { endpoint in
            // Most addresses have nobody at them.
            guard let stream = try? await SocketStream.connect(to: endpoint, timeout: patience) else { return }
            stream.close()
            await found(endpoint)
        }
    }
}
