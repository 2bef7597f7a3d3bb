import TestSupport
import Testing

@testable import HearthNet

@Suite struct UDPSocketTests {
    @Test(.sealedNetwork) func multicastTellsWhereItCameIn() async throws {
        let network = Network()
        let group = IPv4Address(bits: 0xEFFF_0707)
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
}
