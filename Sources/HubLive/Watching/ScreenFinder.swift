import HearthBase
import HearthNet
import HubCore
import Synchronization

/// Finds a shared screen without a hub.
package struct ScreenFinder: Sendable {
    private typealias Way = (transport: ScreenViewer.Transport, serviceType: String, usualPort: UInt16)

    private let network: Network
    /// The encrypted one first.
    private let ways: [Way]
    private let chosen: ScreenViewer.Transport?
    private let titles: [String]

    package init(network: Network, options: ScreenWatch.Options) {
        self.network = network
        ways =
            [(.webrtc, ScreenShare.serviceType, ScreenShare.usualPort)]
            + options.transports.map { ($0.name, $0.serviceType, $0.usualPort) }
        chosen = options.chosenTransport
        titles = options.transports.map(\.title)
    }

    /// The host that the user means: by link, WHEP endpoint, address or name, or the only one there is.
    package func find(_ text: String?) async throws -> ScreenHost {
        let link = text.flatMap { WebAddress($0.hasPrefix("http://") ? $0 : "http://" + $0) }
        if let link, text?.hasPrefix("http://") == true, link.path.lowercased().contains("whep"), link.path != "/whep" {
            let address = try await IPv4Address.resolve(link.host)
            return ScreenHost(
                name: link.host, address: address, ports: [.webrtc: link.port], endpoint: link.description)
        }
        if let link, let address = link.address, link.port != 80 {
            return ScreenHost(name: link.host, address: address, ports: [chosen ?? .webrtc: link.port])
        }
        if let address = link?.address, let host = await probe(address) { return host }

        let hosts = try await search(for: link?.address?.description ?? text)
        if hosts.count == 1 { return hosts[0] }
        guard hosts.isEmpty else {
            let names = hosts.map { "\($0.name) (\($0.address))" }.joined(separator: ", ")
            throw Failure(.conflict, "Several screens are shared: \(names).", hint: "Name one of them.")
        }
        // The text need not be a host's name at all.
        if let link, let address = try? await IPv4Address.resolve(link.host), let host = await probe(address) {
            return host
        }
        throw Failure(
            .notFound, text.map { "No screen is shared at or as \"\($0)\"." } ?? "No shared screen was found.",
            hint: "Run `hearthcast share` on that machine\(titles.map { ", or start a broadcast in \($0)" }.joined()).")
    }

    /// The hosts that match, after waiting up to 3 s for one and then a moment for its rivals.
    private func search(for text: String?) async throws -> [ScreenHost] {
        let mdns = MulticastDNS(network: network, host: Core.localName)
        let seen = Mutex<[ScreenViewer.Transport: [MDNSSighting]]>([:])
        let sighted = Promise<Void>()
        @Sendable func matches() -> [ScreenHost] {
            let seen = seen.withLock { $0 }
            let all = ways.flatMap { way in (seen[way.transport] ?? []).map { (way.transport, $0) } }
            return ScreenHost.matching(text, among: ScreenHost.merging(all))
        }
        @Sendable func browse(_ way: Way) async {
            for await sightings in mdns.sightings(of: way.serviceType) {
                seen.withLock { $0[way.transport] = sightings }
                if !matches().isEmpty { sighted.succeed(()) }
            }
        }
        try await race(
            mdns.run, { _ = await ways.concurrentMap(browse) }, { try await Task.sleep(for: .seconds(3)) },
            {
                try await sighted.value
                try await Task.sleep(for: .milliseconds(300))
            })
        return matches()
    }

    /// Tries the usual ports.
    private func probe(_ address: IPv4Address) async -> ScreenHost? {
        for way in ways where chosen == nil || way.transport == chosen {
            // A refusal only means that this is not the way.
            let stream = try? await SocketStream.connect(
                to: Endpoint(address, port: way.usualPort), timeout: .seconds(2))
            if stream != nil {
                return ScreenHost(name: "\(address)", address: address, ports: [way.transport: way.usualPort])
            }
        }
        return nil
    }
}
