import Testing

@testable import HearthNet

@Suite struct NetworkTests {
    private func interface(_ name: String, _ address: String, hasDefaultRoute: Bool = false) throws -> NetworkInterface
    {
        var interface = NetworkInterface(
            name: name, index: 1, address: try #require(IPv4Address(address)), netmask: IPv4Address(bits: 0xFFFF_FF00))
        interface.hasDefaultRoute = hasDefaultRoute
        return interface
    }

    @Test(arguments: [
        ("lo", "127.0.0.1", false, true), ("eth0", "192.168.1.2", false, true), ("wlan0", "172.31.0.2", false, true),
        ("eth0", "169.254.3.4", false, true), ("br0", "10.0.0.2", false, true), ("br-lan", "10.0.0.2", true, true),
        ("eth0", "203.0.113.5", true, false), ("eth0", "172.32.0.1", false, false),
        ("docker0", "172.17.0.1", false, false),
        ("br-5f2a", "172.18.0.1", false, false), ("wg0", "10.8.0.2", false, false),
        ("tailscale0", "100.64.0.1", false, false),
    ])
    func usesOnlyHomeInterfaces(name: String, address: String, hasDefaultRoute: Bool, isUsed: Bool) throws {
        let all = [try interface(name, address, hasDefaultRoute: hasDefaultRoute)]
        #expect(Network.select(from: all, chosen: []) == (isUsed ? all : []))
    }

    @Test(arguments: ["wg0", "10.8.0.2"]) func aChoiceOverrides(choice: String) throws {
        let all = try [interface("lo", "127.0.0.1"), interface("eth0", "192.168.1.2"), interface("wg0", "10.8.0.2")]
        #expect(Network.select(from: all, chosen: [choice]).map(\.name) == ["lo", "wg0"])
    }
}
