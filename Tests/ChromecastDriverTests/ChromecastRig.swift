import ChromecastSimulator
import HearthBase
import HearthNet
import Hub
import HubCore
import HubTestSupport
import SimulatorSupport
import TestSupport
import Testing

struct ChromecastRig: PlayerRig {
    let features: Set<Feature>
    let addresses: [String] = []
    let device: SimulatedChromecast

    init(at address: IPv4Address? = nil, adjust: (inout SimulatedChromecast.Options) -> Void = { _ in }) throws {
        var options = SimulatedChromecast.Options()
        options.port = 0
        options.isAnnounced = false
        options.decodes = false
        adjust(&options)
        let pictures: Set<Feature> = options.model.hasPrefix("Chromecast") ? [.video, .photos] : []
        features = pictures.union([.play, .audio, .live, .seek, .gapless, .volume])
        device = try SimulatedChromecast(
            options, at: address ?? NetworkInterface.sealed.address, clock: SimulatedClock(isRunning: false))
    }

    func run(beside hub: Hub) async throws {
        try await hub.hear(device.sighting)
        try await device.run()
    }

    func facts() async -> PlayerFacts { await device.facts }
    func enter(_ mood: Mood) { device.mood.set(mood) }
    func advance(by seconds: Double) async { await device.advance(by: seconds) }

    /// Runs `body` with a hub that has found it.
    func withHub(_ body: (Hub, PlayerControls, TestMedia) async throws -> Void) async throws {
        try await HubTestSupport.withHub { hub in
            try await running({ try await run(beside: hub) }) {
                let found = try await firstFound("it is listed") { hub.devices.all.first { $0.offering(.play) != nil } }
                try await body(hub, PlayerControls(found, of: hub), TestMedia())
                #expect(await device.faults == [])
            }
        }
    }

    @discardableResult
    func plays(_ title: String) async throws -> PlayerFacts {
        try await eventually("it plays \(title)", reading: facts) { $0.state == .playing && $0.title == title }
    }
}
