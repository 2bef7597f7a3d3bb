import HearthNet
import Hub
import HubCore
import HubTestSupport
import SimulatorSupport
import UPnPSimulator

/// A household of one Sonos room.
struct SonosRig: PlayerRig {
    static let room = "Den"

    let features: Set<Feature> = [
        .play, .audio, .live, .seek, .gapless, .queue, .volume, .group, .groupVolume, .inspect,
    ]
    let household: SimulatedSonos
    let location: String
    private let clock = SimulatedClock(isRunning: false)

    init() throws {
        let address = try NetworkInterface.sealed.address
        household = try SimulatedSonos(rooms: ["\(Self.room)=\(address)"], clock: clock)
        location = "http://\(address):1400/xml/device_description.xml"
    }

    var addresses: [String] { [location] }

    func run(beside hub: Hub) async throws { try await household.run() }
    func facts() throws -> PlayerFacts { try household.facts(of: Self.room) }
    func enter(_ mood: Mood) { household.mood.set(mood) }
    func advance(by seconds: Double) { clock.advance(by: .seconds(seconds)) }
}
