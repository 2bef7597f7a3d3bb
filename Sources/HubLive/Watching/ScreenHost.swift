import HearthNet
import HearthStore

/// A machine that shares its screen, and the ways in which it does.
package struct ScreenHost: Equatable, Sendable {
    package let name: String
    package let address: IPv4Address
    /// For WebRTC, this is where the page and WHEP are served.
    var ports: [ScreenViewer.Transport: UInt16] = [:]
    /// Set for another program's WHEP endpoint, which has no page and no admission.
    var endpoint: String?

    var page: String? { ports[.webrtc].map { "http://\(address):\($0)" } }

    /// A host has the same name under each of its transports.
    static func merging(_ sightings: [(transport: ScreenViewer.Transport, sighting: MDNSSighting)]) -> [ScreenHost] {
        var hosts: [ScreenHost] = []
        for (transport, sighting) in sightings {
            let service = sighting.service
            if let index = hosts.firstIndex(where: { $0.name == service.name && $0.address == sighting.address }) {
                hosts[index].ports[transport] = service.port
            } else {
                hosts.append(
                    ScreenHost(name: service.name, address: sighting.address, ports: [transport: service.port]))
            }
        }
        return hosts
    }

    static func matching(_ text: String?, among hosts: [ScreenHost]) -> [ScreenHost] {
        guard let text = text?.folded else { return hosts }
        let exact = hosts.filter { [$0.name.folded, "\($0.address)"].contains(text) }
        return exact.isEmpty ? hosts.filter { $0.name.folded.contains(text) } : exact
    }
}
