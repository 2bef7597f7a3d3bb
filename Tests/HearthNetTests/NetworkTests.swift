import HearthBase
import TestSupport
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

    @Test(.sealedNetwork) func multicastTellsWhereItCameIn() async throws {
        let (network, group) = (Network(), IPv4Address(bits: 0xEFFF_0707))
        let lan = try #require(network.lan.first)
        let listener = try UDPSocket(shared: true)
        try listener.join(group, on: lan)
        try listener.join(group, on: lan)
        try UDPSocket().send([1, 2], to: Endpoint(group, port: listener.port), via: lan)
        let datagram = try await listener.receive()
        #expect(datagram.bytes == [1, 2] && datagram.destination == group && datagram.source.address == lan.address)
        #expect(network.interface(receiving: datagram) == lan)
    }

    @Test(.sealedNetwork) func waitsEndOnCancellationAndOnClosing() async throws {
        for round in 0..<500 {
            let socket = try UDPSocket(address: .loopback)
            let waiter = Task { try await socket.receive() }
            for _ in 0..<round % 5 { await Task.yield() }
            if round.isMultiple(of: 2) { waiter.cancel() } else { socket.close() }
            await #expect(throws: (any Error).self) { try await waiter.value }
        }
    }

    @Test(.sealedNetwork) func aFileIsHandedOverASocketWithALongPath() async throws {
        let folder = try TemporaryFolder()
        let path = try folder.write(String(repeating: "long", count: 40) + "/file", "abc".utf8)
        let listener = try SocketListener(path: path + ".sock", permissions: 0o600)
        let sender = try await SocketStream.connect(toPath: path + ".sock")
        try await sender.write([7, 10, 8], handingOver: [OpenFile(path: path)])
        let receiver = try await listener.accept()
        #expect(try await receiver.read(until: [10], limit: 1) == [7])
        #expect(try receiver.takeFiles().map { try $0.read(at: 1, count: 9) } == [Array("bc".utf8)])
        #expect(try await receiver.read() == [8])
    }
}

@Suite struct ConnectionTableTests {
    /// A full table in which socket N is from machine `owner(N)`.
    private func evicted(for newcomer: UInt32, owner: (UInt32) -> UInt32, idle: Set<Int32> = []) -> Int32? {
        var table = ConnectionTable()
        for number in 0..<UInt32(Limits.connections) {
            _ = table.add(Int32(number), from: IPv4Address(bits: owner(number))) { _ in true }
        }
        return table.add(9999, from: IPv4Address(bits: newcomer)) { !idle.contains($0) }
    }

    @Test func theIdleMakeRoomFirstAndThenTheGreedy() {
        #expect(evicted(for: 1, owner: { _ in 1 }, idle: [700, 30]) == 30)
        #expect(evicted(for: 9, owner: { $0 < 5 ? 1 : 2 }) == 5)
        #expect(evicted(for: 2, owner: { $0 < 5 ? 1 : 2 }) == nil)
        #expect(evicted(for: 9999, owner: { $0 }) == nil)
    }
}
