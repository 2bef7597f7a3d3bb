import HearthBase
import Synchronization

/// Finds devices by searching and by listening to their announcements, on every interface in use.
package final class SSDPBrowser: Sendable {
    package static let group = Endpoint(IPv4Address(bits: 0xEFFF_FFFA), port: 1900)

    private static let tick = Duration.seconds(5)
    /// Searching now and then finds devices whose announcements a switch or an access point drops.
    private static let searchInterval = Duration.seconds(120)

    private let network: Network
    private let targets: [String]
    private let presence = Mutex(SSDPPresence())
    private let requests = Broadcast<Void>()
    private let start = ContinuousClock.now

    /// - Parameter targets: What to search for. Some devices answer only to their own type, not to `ssdp:all`.
    package init(network: Network, targets: [String] = ["ssdp:all"]) {
        self.network = network
        self.targets = targets
    }

    /// Searches again now.
    package func search() { requests.send(()) }

    /// Searches and listens until cancelled. `report` must return quickly.
    package func run(report: @escaping @Sendable (SSDPSighting) -> Void) async throws {
        // Replies go to a port of our own: on a shared one, the kernel would give them to just one of the programs.
        let searcher = try listening(preferring: SparePorts.udp) { try UDPSocket(port: $0) }
        try searcher.setMulticastHops(2)
        // Reported below.
        let listener = try? UDPSocket(address: Self.group.address, port: Self.group.port, shared: true)
        if listener == nil {
            Log.detail("Another program holds UDP port 1900, so devices are found by searching only.")
        }
        let searches = requests.subscribe(keeping: 1)

        await withDiscardingTaskGroup { group in
            for case let socket? in [searcher, listener] { group.addTask { await self.receive(on: socket, report) } }
            group.addTask { for await _ in searches { await self.sendSearches(from: searcher) } }
            group.addTask { await self.keepFresh(report) }
            for await interfaces in network.changes() {
                for interface in interfaces {
                    do { try listener?.join(Self.group.address, on: interface) } catch {
                        Log.detail("SSDP on \(interface.name): \(error)")
                    }
                }
                expire(report)
                search()
            }
        }
    }

    private var now: Duration { start.duration(to: .now) }

    private func receive(on socket: UDPSocket, _ report: (SSDPSighting) -> Void) async {
        // An unconnected socket fails only on cancellation.
        while let datagram = try? await socket.receive() {
            guard let message = SSDPMessage(datagram.bytes), let link = link(of: datagram) else { continue }
            presence.withLock { presence in
                presence.heard(message, from: datagram.source.address, on: link.index, at: now).map(report)
            }
        }
    }

    /// A reply from a program on this machine comes in on loopback, but belongs with its announcements.
    private func link(of datagram: Datagram) -> NetworkInterface? {
        network.interface(receiving: datagram).map { network.interface(containing: datagram.source.address) ?? $0 }
    }

    /// Each search goes out three times, since Wi-Fi does not retry multicast.
    private func sendSearches(from socket: UDPSocket) async {
        for pause in [150, 850, 0] where !Task.isCancelled {
            for interface in network.lan {
                for target in targets {
                    let search = SSDPMessage.search(for: target)
                    do { try socket.send(search.bytes, to: Self.group, via: interface) } catch {
                        Log.detail("SSDP on \(interface.name): \(error)")
                    }
                }
            }
            await nap(for: .milliseconds(pause))
        }
    }

    private func keepFresh(_ report: (SSDPSighting) -> Void) async {
        var searched = now
        while await nap(for: Self.tick) {
            expire(report)
            let isDue = presence.withLock { $0.expires(within: Self.tick * 2, of: now) }
            if isDue || now - searched >= Self.searchInterval {
                searched = now
                search()
            }
        }
    }

    private func expire(_ report: (SSDPSighting) -> Void) {
        let links = Set(network.interfaces.map(\.index))
        presence.withLock { for sighting in $0.expire(at: now, links: links) { report(sighting) } }
    }
}
