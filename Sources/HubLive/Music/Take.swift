import HearthBase
import MediaEngine
import MediaModel
import Synchronization

/// One unbroken stretch of live music, for the readers of one outlet.
final class Take: Sendable {
    /// A player that has this much in hand rides out a late packet, and one that fades in clips nothing.
    private static let cushion = Duration.milliseconds(500)
    /// A player that opens the stream within this time gets it from its first sample, and a later one from the present.
    private static let longestOpening = Duration.seconds(4)
    /// How long after the end a player that tells no position is left to play.
    private static let longestDrain = Duration.seconds(15)
    private static let paddingInterval = Duration.milliseconds(100)
    /// Samples from before a flush or an end may arrive this long after it.
    static let straggling = Duration.milliseconds(250)

    private struct State {
        var titles: LiveTitles
        /// All that has come, until that is too much.
        var opening: [Int16]? = []
        var writers: [SoundWriter] = []
        /// Set while nothing more is to come.
        var drain: Drain?
        var hasEnded = false

        mutating func write(_ samples: [Int16]) {
            for writer in writers { writer.write(samples) }
            opening? += samples
            if opening?.count ?? 0 > Take.sampleCount(of: Take.longestOpening) { opening = nil }
        }
    }

    private struct Drain {
        let start = ContinuousClock.now
        var padded = Duration.zero
    }

    /// Settled when the player should stop.
    let ended = Promise<Void>()
    private let state: Mutex<State>
    private let retitlings = Broadcast<Void>()
    private let drains = Broadcast<Void>()

    init(titles: LiveTitles) { state = Mutex(State(titles: titles)) }

    var titles: LiveTitles { state.withLock(\.titles) }
    var isRead: Bool { state.withLock { !$0.writers.isEmpty } }
    var isDraining: Bool { state.withLock { $0.drain != nil } }
    var hasEnded: Bool { state.withLock(\.hasEnded) }

    /// A tick now, and after each change.
    func titleChanges() -> AsyncStream<Void> { retitlings.subscribe(keeping: 1, startingWith: ()) }

    func take(_ music: LiveMusic) {
        switch music {
        case .samples(let samples):
            state.withLock { state in
                if let drain = state.drain, drain.start.duration(to: .now) > Self.straggling { state.drain = nil }
                state.write(samples)
            }
        case .titles(let titles):
            state.withLock { $0.titles = titles }
            retitlings.send(())
        case .flush: end()
        case .end:
            state.withLock { $0.drain = $0.drain ?? Drain() }
            drains.send(())
        }
    }

    @Sendable func feed(_ writer: SoundWriter) async {
        state.withLock { state in
            writer.write(Self.silence(Self.cushion) + (state.opening ?? []))
            state.writers.append(writer)
        }
        await untilCancelled()
        state.withLock { $0.writers.removeAll { $0 === writer } }
    }

    /// Ends the take if the player, at this many seconds into its stream, has played the last of the music.
    func note(position: Double) {
        let last = state.withLock { state -> Duration? in
            guard let drain = state.drain, let writer = state.writers.last else { return nil }
            return writer.written + writer.delay - drain.padded
        }
        // Players report the place of their decoders, which are a little ahead of what is heard.
        if let last, position > (last + Self.cushion).inSeconds { end() }
    }

    /// Follows the end of the music with silence, until cancelled. A player whose stream ran dry or was closed would
    /// drop what it has in hand.
    @Sendable func padAfterEnd() async throws {
        for await _ in drains.subscribe(keeping: 1, startingWith: ()) {
            while let elapsed = pad() {
                if elapsed > Self.longestDrain { end() }
                try await Task.sleep(for: Self.paddingInterval)
            }
        }
    }

    /// Returns for how long it has been draining, if it is.
    private func pad() -> Duration? {
        state.withLock { state in
            guard var drain = state.drain else { return nil }
            let elapsed = drain.start.duration(to: .now)
            // Silence must not come before the last samples.
            guard elapsed > Self.straggling else { return elapsed }
            state.write(Self.silence(min(elapsed - drain.padded, Self.longestDrain)))
            drain.padded = elapsed
            state.drain = drain
            return elapsed
        }
    }

    /// A player that opens the stream after this hears none of it.
    private func end() {
        state.withLock { state in
            state.hasEnded = true
            state.opening = nil
        }
        ended.succeed(())
    }

    private static func sampleCount(of length: Duration) -> Int {
        2 * Int(clamping: length.inSeconds * Double(LiveMusic.sampleRate))
    }

    private static func silence(_ length: Duration) -> [Int16] { Array(repeating: 0, count: sampleCount(of: length)) }
}
