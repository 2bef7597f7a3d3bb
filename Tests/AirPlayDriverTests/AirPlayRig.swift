import AirPlayKit
import AirPlaySimulator
import HearthNet
import Hub
import HubCore
import HubTestSupport
import MediaModel
import SimulatorSupport
import Synchronization
import TestSupport

@testable import AirPlayDriver
@testable import HubRooms

/// The suite counts time from a track's first sound, so the two seconds before that pass by themselves.
final class AirPlayRig: PlayerRig {
    /// With less in hand, the hub would stop to gather more.
    private static let margin = Microseconds(seconds: 1.5)

    let features: Set<Feature> = [.play, .audio, .live, .seek, .gapless, .volume, .sync, .password]
    let addresses: [String] = []
    let repliesToCommands = false
    let takesSamples = true
    let stationSound = EndlessSound.wav
    let speaker: SimulatedAirPlaySpeaker
    private let clock = StillClock()
    private let hub = Mutex<Hub?>(nil)

    init(takesEarlyVolume: Bool = true) throws {
        speaker = try SimulatedAirPlaySpeaker(
            name: "Patio", at: NetworkInterface.sealed.address, clock: clock, takesEarlyVolume: takesEarlyVolume)
    }

    var soundClock: any SoundClock { clock }

    func run(beside hub: Hub) async throws {
        self.hub.withLock { $0 = hub }
        defer { self.hub.withLock { $0 = nil } }
        try await hub.hear(speaker.sighting)
        try await speaker.run()
    }

    /// Runs the speaker beside a hub, and hands over its controls once it is listed.
    func withPlayer(_ body: @escaping @Sendable (PlayerControls) async throws -> Void) async throws {
        try await withHub(soundClock: soundClock) { hub in
            try await running({ try await self.run(beside: hub) }) {
                let device = try await firstFound("it is listed") {
                    hub.devices.all.first { $0.offering(.play) != nil }
                }
                try await body(PlayerControls(device, of: hub))
            }
        }
    }

    func enter(_ mood: Mood) { speaker.mood.set(mood) }

    /// A resampler rings at a track's first samples, so it is judged by one a little later.
    func facts() async throws -> PlayerFacts {
        _ = try await hasSound(for: 0)
        return speaker.facts(hearing: 100_000)
    }

    func advance(by seconds: Double) async throws {
        var left = Microseconds(seconds: seconds)
        while left > 0 {
            let step = min(left, Microseconds(seconds: 6))
            try await eventually("the hub has its next \(step) microseconds") { try await hasSound(for: step) }
            clock.advance(by: step)
            left -= step
        }
    }

    /// Whether that much time can pass, or nothing is playing. It lets the wait for a first sound pass.
    private func hasSound(for time: Microseconds) async throws -> Bool {
        guard let device = hub.withLock({ $0 })?.devices.all.first(where: { $0.offering(.sync) != nil }),
            let player = device.offering(.play) as? StreamPlayer
        else {
            return true
        }
        let report = await player.report()
        let sender = device.facets.first as? AirPlaySpeaker
        guard report.state == .playing, let span = sender?.state.withLock({ $0.schedule?.span }) else {
            return !report.isMoving
        }
        // The hub keeps its last samples back until it knows what follows.
        let rest = report.track?.duration.map { Microseconds(seconds: $0 - (report.position ?? 0)) - 400_000 }
        // Were the clock to pass the end before the decoder reached it, the hub would wait there for more.
        let isAllRead = await player.ending != nil && report.next == nil
        let needed = min(time + Self.margin, isAllRead ? rest ?? .max : .max)
        let start = max(clock.now, span.lowerBound)
        guard span.upperBound >= start + needed else { return false }
        clock.advance(by: start - clock.now)
        return true
    }
}
