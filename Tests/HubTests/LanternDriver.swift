import HearthBase
import HearthNet
import HubCore
import HubTestSupport
import MediaModel

/// All that the hub is told of lanterns.
struct LanternDriver: DeviceDriver {
    static let name = "lantern"
    static let signs = [Sign.mdns(type: Lantern.serviceType)]

    private let credentials: Credentials

    init(_ core: Core) { credentials = core.devices.credentials }

    func probe(_ lead: Lead) async throws -> [any Facet] {
        guard let endpoint = Self.endpoint(of: lead), let lantern = Lantern.at(port: endpoint.port) else { return [] }
        try await lantern.reach()
        return try lantern.parts.map { part in
            let isPlayer = part.features.contains(.play)
            var record = FacetRecord(
                id: lantern.facetID(of: part), driver: name, name: lantern.name, address: "\(endpoint.address)",
                location: "http://\(endpoint)/", roles: [isPlayer ? .player : .remote], rank: part.rank)
            record.features = part.features
            record.hardwareIDs = ["lantern:\(lantern.port)"]
            record.needsPairing = try part.needsPairing && credentials.secret(of: record.id) == nil
            guard isPlayer else { return LanternRemote(record: record, lantern: lantern) }
            return LanternPlayer(record: record, lantern: lantern, deck: part.deck)
        }
    }

    func diagnose(_ device: Device) -> [Finding] {
        [Finding(name, .note, "\(device.name) is low on oil.", advice: "Fill it.")]
    }

    private static func endpoint(of lead: Lead) -> Endpoint? {
        switch lead {
        case .service(let sighting): Endpoint(sighting.address, port: sighting.service.port)
        case .host(let address, let port): port.map { Endpoint(address, port: $0) }
        case .location(let url): url.address.map { Endpoint($0, port: url.port) }
        case .sighting: nil
        }
    }
}

private struct LanternRemote: KeyPad {
    let record: FacetRecord
    let lantern: Lantern

    func press(_ keys: [String]) { lantern.keys.withLock { $0 += keys } }

    func hold(_ key: String, while body: () async throws -> Void) async throws {
        press([key])
        try await body()
    }

    func advice(lacking feature: Feature) -> String? { feature == .apps ? "It is only a lamp." : nil }
}

/// The least that a player can be.
private struct LanternPlayer: Player {
    let record: FacetRecord
    let lantern: Lantern
    let deck: FakeDeck

    func profile() -> PlayerProfile {
        let types: [Feature: String] = [.audio: "audio/wav", .video: "video/mp4", .photos: "image/jpeg"]
        var profile = PlayerProfile("Lantern", mimeTypes: record.features.compactMap { types[$0] })
        profile.otherCodecs = .decoded
        return profile
    }

    func report() async throws -> PlayerReport {
        try await lantern.reach()
        let facts = deck.facts
        var report = PlayerReport(
            state: PlaybackState(facts.state), track: facts.url.map { Track(url: $0, title: facts.title) },
            position: facts.position)
        report.isFollowed = true
        return report
    }

    func follow(changed: @escaping @Sendable () -> Void) async {
        for await _ in deck.changes() { changed() }
    }

    func play(_ track: Track) async throws {
        try await lantern.reach()
        guard !lantern.hangingTitles.contains(track.title ?? "") else {
            throw Failure(.timeout, "Its source did not answer.")
        }
        deck.play(track)
    }

    func pause() async throws {
        try await lantern.reach()
        deck.pause()
    }

    func resume() async throws {
        try await lantern.reach()
        deck.resume()
    }

    func stop() async throws {
        try await lantern.reach()
        deck.stop()
    }
}
