import HearthNet
import RokuKit

/// The broadcast side of a simulated Roku: it answers searches and hears Wake-on-LAN.
struct RokuBeacon: Sendable {
    private let searches: UDPSocket
    private let wakePackets: UDPSocket
    private let reply: SSDPMessage

    init(on interface: NetworkInterface, serial: String) throws {
        searches = try UDPSocket(port: SSDPBrowser.group.port, shared: true)
        try searches.join(SSDPBrowser.group.address, on: interface)
        wakePackets = try UDPSocket(port: MACAddress.wakePort, shared: true)
        reply = SSDPMessage(
            .reply,
            [
                "Cache-Control": "max-age=3600", "ST": RokuClient.searchTarget, "USN": "uuid:roku:ecp:\(serial)",
                "Ext": "", "LOCATION": "http://\(interface.address):\(RokuClient.defaultPort)/",
            ])
    }

    func answerSearches(while isAwake: () async -> Bool) async throws {
        while true {
            let datagram = try await searches.receive()
            guard let search = SSDPMessage(datagram.bytes), search.kind == .search else { continue }
            let isWanted = [RokuClient.searchTarget, "ssdp:all"].contains(search.target)
            guard isWanted, await isAwake() else { continue }
            // A reply that cannot be sent counts as lost: searches are repeated.
            try? searches.send(reply.bytes, to: datagram.source)
        }
    }

    func awaitWakePackets(_ heard: ([UInt8]) async -> Void) async throws {
        while true { await heard(try await wakePackets.receive().bytes) }
    }
}
