import HearthNet
import Testing

@testable import HubCore

@Suite struct SubnetScanTests {
    @Test(arguments: [(24, 253), (22, 1021), (8, 1024), (30, 1), (31, 0), (32, 0)])
    func aScanIsBounded(prefix: Int, count: Int) {
        let lan = NetworkInterface(
            name: "eth0", index: 2, address: IPv4Address(bits: 0x0A07_0701),
            netmask: IPv4Address(bits: .max << (32 - prefix)))
        let addresses = SubnetScan.addresses(around: [lan])
        #expect(Set(addresses).count == count && addresses.allSatisfy { lan.contains($0) && $0 != lan.address })
    }
}
