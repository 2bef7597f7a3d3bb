import HearthBase
import HearthNet
import Hub
import HubCore
import HubTestSupport
import MediaModel
import SimulatorSupport
import Synchronization
import UPnPKit

@testable import HubLocal
@testable import UPnPHosting

/// Another hub's own player, which is an OpenHome player and a plain renderer at once, over an engine that is silent.
final class OpenHomeRig: PlayerRig {
    private struct Metadata: MetadataFormat {
        func track(in metadata: String) -> Track? { DIDL.first(in: metadata).map { Track($0, resource: nil) } }
        func metadata(of track: Track) -> String { track.metadata }
    }

    let features: Set<Feature> = [
        .play, .audio, .video, .photos, .live, .seek, .gapless, .queue, .volume, .sources, .inspect,
    ]
    let addresses: [String]
    private let server: HTTPServer
    private let mood = MoodSwitch()
    private let engine = SilentEngine()
    private let renderer = Promise<Renderer>()
    /// The engine knows only addresses.
    private let objects = Mutex<[String: DIDLObject]>([:])

    init() throws {
        let server = try HTTPServer(port: 0)
        let origin = "http://\(try NetworkInterface.sealed.address):\(server.port)"
        self.server = server
        addresses = [origin + "/openhome.xml", origin + "/renderer.xml"]
    }

    func run(beside hub: Hub) async throws {
        let renderer = try Renderer(engine: engine, store: RendererStore(hub.core.store), metadataFormat: Metadata())
        await renderer.observe { [weak self] state in
            guard let track = state.track else { return }
            self?.objects.withLock { $0[track.uri] = $0[track.uri] ?? DIDL.first(in: track.metadata) }
        }
        self.renderer.succeed(renderer)
        let devices = await renderer.devices(named: "Study", seed: "study")
        let host = DeviceHost(network: Network(), port: server.port)
        try await race(
            { await renderer.run() }, host.run, { try await host.offer(devices) },
            { try await self.server.run(self.mood.applied { await host.respond(to: $0) ?? .notFound }) })
    }

    func facts() async throws -> PlayerFacts {
        var facts = engine.deck.facts
        let state = try await renderer.value.state
        let objects = objects.withLock { $0 }
        facts.title = facts.url.flatMap { objects[$0]?.title }
        facts.artist = facts.url.flatMap { objects[$0]?.artist }
        facts.played = facts.played.map { objects[$0]?.title ?? $0 }
        facts.queue = state.playlist.ids.compactMap { state.playlist[$0] }.map {
            DIDL.first(in: $0.metadata)?.title ?? $0.uri
        }
        facts.volume = state.settings.loudness.volume
        facts.isMuted = state.settings.loudness.isMuted
        return facts
    }

    func enter(_ mood: Mood) { self.mood.set(mood) }
    func advance(by seconds: Double) { engine.advance(by: seconds) }
}
