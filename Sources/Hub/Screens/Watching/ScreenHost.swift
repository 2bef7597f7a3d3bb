import BeamKit
import HearthNet
import MediaLibrary
import Synchronization

/// A machine that shares its screen, and the ways in which it does.
package struct ScreenHost: Equatable, Sendable {
    package let name: String
    package let address: IPv4Address
    /// Where Hearthcast serves its page and WHEP.
    package var pagePort: UInt16?
    package var beamPort: UInt16?

    var page: String? { pagePort.map { "http://\(address):\($0)" } }

    /// Tells `changed` of every host that Bonjour finds, at first and after each change, until cancelled.
    static func browse(_ network: Network, changed: @escaping @Sendable ([ScreenHost]) -> Void) async throws {
        let mdns = MulticastDNS(network: network, host: "hearthcast")
        let latest = Mutex<[String: [MDNSSighting]]>([:])
        @Sendable func follow(_ type: String) async {
            for await sightings in mdns.sightings(of: type) {
                latest.withLock { all in
                    all[type] = sightings
                    changed(merging(pages: all[ScreenShare.serviceType] ?? [], beams: all[BeamRoom.serviceType] ?? []))
                }
            }
        }
        try await race(mdns.run, { await follow(ScreenShare.serviceType) }, { await follow(BeamRoom.serviceType) })
    }

    static func merging(pages: [MDNSSighting], beams: [MDNSSighting]) -> [ScreenHost] {
        var hosts = pages.map { ScreenHost(name: $0.service.name, address: $0.address, pagePort: $0.service.port) }
        for beam in beams {
            if let index = hosts.firstIndex(where: { $0.name == beam.service.name && $0.address == beam.address }) {
                hosts[index].beamPort = beam.service.port
            } else {
                hosts.append(ScreenHost(name: beam.service.name, address: beam.address, beamPort: beam.service.port))
            }
        }
        return hosts
    }

    /// The host that the user means: by link, address or name, or the only one there is.
    package static func find(_ text: String?, network: Network, usesBeamRoom: Bool) async throws -> ScreenHost {
        let link = text.flatMap { WebAddress($0.hasPrefix("http://") ? $0 : "http://" + $0) }
        if let link, let address = link.address, link.port != 80 {
            return ScreenHost(
                name: link.host, address: address, pagePort: usesBeamRoom ? nil : link.port,
                beamPort: usesBeamRoom ? link.port : nil)
        }
        if let address = link?.address, let host = await probe(address, usesBeamRoom: usesBeamRoom) { return host }

        let hosts = try await search(network, for: link?.address?.description ?? text)
        if hosts.count == 1 { return hosts[0] }
        guard hosts.isEmpty else {
            let names = hosts.map { "\($0.name) (\($0.address))" }.joined(separator: ", ")
            throw Failure(.conflict, "Several screens are shared: \(names).", hint: "Name one of them.")
        }
        if let link, let address = try? await IPv4Address.resolve(link.host),
            let host = await probe(address, usesBeamRoom: usesBeamRoom)
        {
            return host
        }
        throw Failure(
            .notFound, text.map { "No screen is shared at or as \"\($0)\"." } ?? "No shared screen was found.",
            hint: "Run `hearthcast share` on that machine, or start a broadcast in BeamRoom.")
    }

    /// The hosts that match, after waiting up to 3 s for one and then a moment for its rivals.
    private static func search(_ network: Network, for text: String?) async throws -> [ScreenHost] {
        let (updates, found) = AsyncStream<[ScreenHost]>.makeStream()
        let sighted = Promise<Void>()
        try await race(
            {
                try await browse(network) { all in
                    let hosts = matching(text, among: all)
                    found.yield(hosts)
                    if !hosts.isEmpty { sighted.succeed(()) }
                }
            }, { try await Task.sleep(for: .seconds(3)) },
            {
                try await sighted.value
                try await Task.sleep(for: .milliseconds(300))
            })
        found.finish()
        return await updates.reduce([]) { $1 }
    }

    static func matching(_ text: String?, among hosts: [ScreenHost]) -> [ScreenHost] {
        guard let text = text?.folded else { return hosts }
        let exact = hosts.filter { [$0.name.folded, "\($0.address)"].contains(text) }
        return exact.isEmpty ? hosts.filter { $0.name.folded.contains(text) } : exact
    }

    /// Tries the usual ports, the encrypted transport's first.
    private static func probe(_ address: IPv4Address, usesBeamRoom: Bool) async -> ScreenHost? {
        func isOpen(_ port: UInt16) async -> Bool {
            (try? await SocketStream.connect(to: Endpoint(address, port: port), timeout: .seconds(2))) != nil
        }
        var host = ScreenHost(name: "\(address)", address: address)
        if !usesBeamRoom, await isOpen(ScreenShare.usualPort) {
            host.pagePort = ScreenShare.usualPort
        } else if await isOpen(BeamRoom.controlPort) {
            host.beamPort = BeamRoom.controlPort
        }
        return host.pagePort ?? host.beamPort == nil ? nil : host
    }
}
