import HearthBase
import HearthNet

/// A Cast device or group, as it announces itself.
package struct CastDevice: Equatable, Sendable {
    package static let serviceType = "_googlecast._tcp"
    /// A group has another.
    package static let usualPort: UInt16 = 8009

    /// The bits of `ca`.
    private static let videoBit = 1
    private static let groupBit = 32

    /// In lower case, without hyphens. Nil for one that has not told it.
    package let id: String?
    package let name: String
    package let model: String?
    package let showsVideo: Bool
    package let isGroup: Bool
    package let endpoint: Endpoint

    /// Nil if it has no id.
    package init?(_ sighting: MDNSSighting) {
        func line(_ key: String) -> String? { sighting.service.text[key]?.line() }
        guard let id = line("id")?.lowercased().filter({ $0 != "-" }).nonEmpty else { return nil }
        let abilities = line("ca").flatMap { Int($0) } ?? Self.videoBit
        self.id = id
        model = line("md")
        name = line("fn") ?? model ?? "Chromecast"
        isGroup = abilities & Self.groupBit != 0 || model == "Google Cast Group"
        showsVideo = abilities & Self.videoBit != 0 && !isGroup
        endpoint = sighting.endpoint
    }

    /// One that speaks Cast but does not answer mDNS, as from another subnet.
    package init(namelessAt endpoint: Endpoint) {
        self.init(
            id: nil, name: "Chromecast at \(endpoint.address)", model: nil, showsVideo: true, isGroup: false,
            endpoint: endpoint)
    }

    package init(id: String?, name: String, model: String?, showsVideo: Bool, isGroup: Bool, endpoint: Endpoint) {
        self.id = id
        self.name = name
        self.model = model
        self.showsVideo = showsVideo
        self.isGroup = isGroup
        self.endpoint = endpoint
    }
}
