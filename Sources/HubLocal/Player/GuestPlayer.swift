import HearthBase
import MediaEngine
import MediaModel
import SoundEngine
import Synchronization

/// This machine's player while it follows a leader, which tells it when to play each sample.
///
/// It shares the volume with what the player plays by itself. Whichever of the two starts later silences the other.
package final class GuestPlayer: Sendable {
    package struct Standing: Equatable, Sendable {
        /// A factor on the samples, as it would be unmuted.
        package var gain = 1.0
        package var isMuted = false
        /// How long before it is heard a sound must be here. Nil while the card is not ready.
        package var leadTime: Microseconds?
        /// How often the player has been given something else in the middle of a leader's stream.
        package var interruptions = 0
    }

    private struct State {
        var standing = Standing()
        var levels = SoundLevels()
        var speaker: (card: SyncedSpeaker, watch: Task<Void, Never>)?
        var rate = 48_000
        var leaderClock: ClockEstimate?
        var isWanted = false
        var isStreaming = false
        var isOwnPlaying = false
        /// How often it has begun to play by itself.
        var ownStarts = 0
        /// From a stream's start until its first sound.
        var mustSilenceOwn = false
    }

    package static let capacity = SyncedSpeaker.capacity
    /// How long what the player plays by itself takes to fall silent.
    private static let stoppingTime = Microseconds(milliseconds: 10)

    private let renderer: Renderer
    private let device: AudioDevice
    private let state = Mutex(State())
    private let updates = Broadcast<Void>()

    init(_ renderer: Renderer, device: AudioDevice) async {
        self.renderer = renderer
        self.device = device
        await renderer.observe { [weak self] in self?.note($0.settings.loudness, isOwnPlaying: $0.isActive) }
    }

    package var standing: Standing { state.withLock(\.standing) }

    /// A tick now, and after each change of `standing`.
    package func changes() -> AsyncStream<Void> { updates.subscribe(keeping: 1, startingWith: ()) }

    /// The rate at which samples reach the card untouched, if that can be found out.
    package func ownRate() async -> Int? { await SyncedSpeaker.ownRate(of: device) }

    /// Opens the card at a rate, so that a stream can start at once.
    package func getReady(at rate: Int) {
        change { state in
            state.isWanted = true
            if !state.isStreaming { state.rate = rate }
        }
    }

    /// Falls silent, and closes the card.
    package func rest() {
        change { state in
            state.speaker?.card.send(.stream(.end))
            state.isWanted = false
            state.isStreaming = false
        }
    }

    package func setLeaderClock(_ estimate: ClockEstimate) {
        state.withLock { state in
            state.leaderClock = estimate
            state.speaker?.card.send(.leaderClock(estimate))
        }
    }

    package func play(_ event: StreamEvent) {
        if case .start(let format, _) = event {
            change { state in
                state.rate = format.rate
                state.isWanted = true
                state.isStreaming = true
                state.mustSilenceOwn = true
            }
        }
        let handover: Microseconds? = state.withLock { state in
            guard state.isStreaming else { return nil }
            state.speaker?.card.send(.stream(event))
            if event == .end { state.isStreaming = false }
            if case .start = event { return nil }
            guard exchange(&state.mustSilenceOwn, with: false) else { return nil }
            guard case .sound(let packets) = event, let first = packets.first, let clock = state.leaderClock,
                !device.isExclusive
            else { return 0 }
            return Microseconds(clamping: clock.localTime(at: Double(first.time))) - Self.stoppingTime
        }
        if let handover { silenceOwn(at: handover) }
    }

    /// It is rounded to one of the player's steps, and kept within its owner's limit.
    package func setGain(_ gain: Double) async { await renderer.changeLoudness { $0.set(gain: gain) } }

    package func setMuted(_ isMuted: Bool) async { await renderer.changeLoudness { $0.isMuted = isMuted } }

    /// A leader that has just made this room part of a group goes on with the same song, so the one ends as the other
    /// begins.
    private func silenceOwn(at time: Microseconds) {
        let wait = min(max(time - MonotonicClock().now, 0), Microseconds(seconds: 2))
        let starts = state.withLock(\.ownStarts)
        after(.microseconds(wait)) { [self] in
            guard state.withLock(\.ownStarts) == starts else { return }
            Task { await renderer.change { if $0.phase != .stopped { $0.halt() } } }
        }
    }

    private func note(_ loudness: VolumeSettings, isOwnPlaying: Bool) {
        change { state in
            state.standing.gain = loudness.gain
            state.standing.isMuted = loudness.isMuted
            if exchange(&state.levels, with: loudness.levels) != loudness.levels {
                state.speaker?.card.send(.gains(SyncedSpeaker.Gains(loudness.levels)))
            }
            let hasBegun = !exchange(&state.isOwnPlaying, with: isOwnPlaying) && isOwnPlaying
            if hasBegun { state.ownStarts += 1 }
            guard hasBegun, exchange(&state.isStreaming, with: false) else { return }
            state.speaker?.card.send(.stream(.end))
            state.standing.interruptions += 1
        }
    }

    private func change(_ edit: (inout State) -> Void) {
        let isNews = state.withLock { state in
            let before = state.standing
            edit(&state)
            openOrCloseCard(&state)
            return state.standing != before
        }
        if isNews { updates.send(()) }
    }

    private func openOrCloseCard(_ state: inout State) {
        let mustYield = device.isExclusive && state.isOwnPlaying && !state.isStreaming
        guard state.isWanted, !mustYield else {
            state.speaker.take()?.watch.cancel()
            state.standing.leadTime = nil
            return
        }
        guard state.speaker == nil else { return }
        let card = SyncedSpeaker(device: device, rate: state.rate)
        card.send(.gains(SyncedSpeaker.Gains(state.levels)))
        if let clock = state.leaderClock { card.send(.leaderClock(clock)) }
        let watch = Task { [weak self, leadTimes = card.leadTimes] in
            for await time in leadTimes { self?.change { if !Task.isCancelled { $0.standing.leadTime = time } } }
        }
        state.speaker = (card, watch)
    }
}

extension SyncedSpeaker.Gains {
    /// Balance turns down the far side.
    fileprivate init(_ levels: SoundLevels) {
        self.init(
            left: Float(levels.gain * (1 - max(levels.balance, 0))),
            right: Float(levels.gain * (1 + min(levels.balance, 0))))
    }
}
