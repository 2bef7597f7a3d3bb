import HearthBase
import MediaEngine
import MediaModel

/// A device's sound on the speakers of the process that asks. A hub that runs as a service cannot reach its user's.
package struct LocalListener: Sendable {
    private let speaker: LiveSpeaker

    package init() async throws {
        speaker = try await GStreamer.call { try LiveSpeaker() }
    }

    /// The time from a packet's arrival to its sound. Nil until the sound card is running.
    package var latency: Duration? { speaker.latency }

    package func send(_ sound: LiveSound) { speaker.insert(sound.opus, number: sound.number) }

    /// Opens the output, and plays for as long as `feed` runs.
    package func play(while feed: @escaping @Sendable () async throws -> Void) async throws {
        try await speaker.play(while: feed)
    }
}
