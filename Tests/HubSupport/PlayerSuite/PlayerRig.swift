import Hub
import HubCore
import MediaModel
import SimulatorSupport

/// A simulated player as the shared suite uses it. Its time stands still but for `advance`.
package protocol PlayerRig: Sendable {
    /// All that the hub should list for it.
    var features: Set<Feature> { get }
    /// What `devices add` is given for each of its facets. None for one that makes itself known.
    var addresses: [String] { get }
    /// A link that one of its apps opens, if it has `links`.
    var appLink: String? { get }
    /// Whether it gets a photo as a video, in HLS.
    var showsPhotosAsVideo: Bool { get }
    /// Whether it can be told that no track follows after all.
    var withdrawsNext: Bool { get }
    /// Whether it answers each command. If not, the hub cannot know that one was lost.
    var repliesToCommands: Bool { get }
    /// What a station must send for it to play.
    var stationSound: EndlessSound { get }
    /// Whether the hub decodes for it. It then knows no addresses, and is judged by the samples that it gets.
    var takesSamples: Bool { get }
    /// The clock by which the hub tells it when to play.
    var soundClock: any SoundClock { get }

    /// Serves until cancelled.
    func run(beside hub: Hub) async throws
    func facts() async throws -> PlayerFacts
    /// Lets time pass on the player.
    func advance(by seconds: Double) async throws
    /// Returns once the player is in that mood.
    func enter(_ mood: Mood) async throws
}

extension PlayerRig {
    package var appLink: String? { nil }
    package var showsPhotosAsVideo: Bool { false }
    package var withdrawsNext: Bool { true }
    package var repliesToCommands: Bool { true }
    package var stationSound: EndlessSound { .mp3 }
    package var takesSamples: Bool { false }
    package var soundClock: any SoundClock { MonotonicClock() }
}
