import HearthBase
import HearthNet
import HubCore
import MediaModel

/// A protocol besides WebRTC by which screens are shared and watched.
package protocol ScreenTransport: Sendable {
    var name: ScreenViewer.Transport { get }
    /// As its users know it.
    var title: String { get }
    /// Its hosts' mDNS type, and the port that they usually have.
    var serviceType: String { get }
    var usualPort: UInt16 { get }
    /// What a viewer should be told before watching.
    var caution: String? { get }

    /// Nothing is sent until it is run.
    func feed(from host: Endpoint, viewerName: String) -> any ScreenFeed
    /// Takes its ports, to serve a screen's viewers.
    func server(of share: ScreenShare, on network: Network) throws -> any ScreenServer
}

/// A driver whose protocol is a `ScreenTransport`, which `share` and `watch` use without a hub.
package protocol ScreenDriver: DeviceDriver {
    static var transport: any ScreenTransport { get }
}

/// Another machine's screen.
package protocol ScreenFeed: LiveSource {
    /// What the host shows to its owner, who may have to accept it before a picture comes.
    var code: String { get }
}

package protocol ScreenServer: Sendable {
    /// The port to announce.
    var port: UInt16 { get }
    /// Serves until cancelled.
    func run() async throws
}

/// A screen that the hub can watch, and so relay.
package protocol WatchableScreen: Facet {
    func feed(viewerName: String) -> any ScreenFeed
}

extension Capability<any WatchableScreen> {
    package static var watch: Self { Self(.watch) }
}

extension FacetRecord {
    /// A screen that is announced by mDNS. A host that speaks several protocols has the same name under each.
    /// Nil for one of this hub's own, which it lists by itself.
    package init?(screen sighting: MDNSSighting, driver: String, feature: Feature, model: String, rank: Int) {
        guard sighting.service.text[ScreenShare.announcer.key] != ScreenShare.announcer.value else { return nil }
        let identity = "screen-" + Digest.sha256("\(sighting.service.name)@\(sighting.address)".utf8).prefix(6).hex
        self.init(
            id: "\(identity)#\(driver)", driver: driver, name: sighting.service.name, address: "\(sighting.address)",
            location: "http://\(sighting.address):\(sighting.service.port)", roles: [.screen], rank: rank)
        hardwareIDs = [identity]
        features = [feature]
        self.model = model
        isTransient = true
    }
}
