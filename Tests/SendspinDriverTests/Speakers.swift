import HearthNet
import HubTestSupport
import MediaModel
import SendspinSimulator
import TestSupport
import Testing

extension SimulatedSpeaker {
    /// One that takes the test songs' samples as they are.
    static func make(_ name: String, clock: any SoundClock, adjust: (inout Options) -> Void = { _ in }) throws
        -> SimulatedSpeaker
    {
        var options = Options()
        options.name = name
        options.formats = [try #require(SoundFormat(.pcm, rate: TestMedia.sampleRate, channels: 1, bits: 16))]
        adjust(&options)
        return try SimulatedSpeaker(options, at: NetworkInterface.sealed.address, clock: clock)
    }
}

extension StillClock {
    /// Lets time pass, no faster than the hub supplies the speakers that are playing.
    ///
    /// - Parameter isFollowed: Whether another track is known to follow the one that is playing.
    func play(for seconds: Double, on speakers: [SimulatedSpeaker], isFollowed: Bool = false) async throws {
        var left = Microseconds(seconds: seconds)
        while left > 0 {
            let step = min(left, Microseconds(seconds: 8))
            for speaker in speakers {
                try await eventually("a speaker has its next \(step) microseconds") { () -> Bool in
                    let facts = speaker.facts
                    guard facts.state == .playing, let end = speaker.recording.end else {
                        return facts.state != .buffering
                    }
                    // The hub keeps its last packet back until it knows what follows.
                    let restOfTrack = facts.length.map { Microseconds(seconds: $0 - facts.position) - 80_000 }
                    return end >= now + min(step + 500_000, isFollowed ? .max : restOfTrack ?? .max)
                }
            }
            advance(by: step)
            left -= step
        }
    }
}
