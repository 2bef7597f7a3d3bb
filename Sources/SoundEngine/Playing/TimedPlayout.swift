import CSound
import MediaModel

/// Decides what a card plays in each of its frames, so that a leader's packets are heard at their times. It is given
/// the card's readings, and does no input or output.
struct TimedPlayout {
    /// How many frames are steered at a time. Every write begins and ends on a multiple of it, since a sound server
    /// that keeps time by a timer rounds the length of each piece, and would lose time on odd ones.
    private static let blockFrames = 240
    /// In seconds: sound that has not come this long before the card takes it is given up.
    private static let deadline = 0.03
    /// In seconds: the clocks have jumped further than the tape should be wound.
    private static let longestJump = 0.5

    let rate: Int
    var leader: ClockEstimate?
    var gains = SyncedSpeaker.Gains()
    private(set) var card: CardClock
    private var tape: Tape
    /// Nil while there is nothing to play.
    private var steering: Steering?
    private var appliedGains = SyncedSpeaker.Gains()
    /// The card's frames are final up to `rendered`, and from there up to `written` they are silence that may give way.
    private var rendered = 0
    private var written = 0

    init(rate: Int) {
        self.rate = rate
        card = CardClock(rate: rate)
        tape = Tape(rate: rate)
    }

    var waitingBytes: Int { tape.waitingBytes }

    mutating func append(_ packet: TimedPacket, decode: @escaping Tape.Decode) { tape.append(packet, decode: decode) }

    /// Drops all sound, and has the next `fill` overwrite what the card has not played.
    mutating func clear() {
        tape = Tape(rate: rate)
        steering = nil
        rendered = 0
        written = 0
    }

    /// For a card that has been opened anew, and counts from 0.
    mutating func forgetCard() {
        card = CardClock(rate: rate)
        steering = nil
        rendered = 0
        written = 0
    }

    /// Takes a reading of the card, and returns what to write to it.
    ///
    /// - Parameters:
    ///   - frame: The first that can still be written.
    ///   - reserve: How many frames from there on it should then hold.
    mutating func fill(from frame: Int, heardAt time: Double, reserve: Int) -> (frame: Int, samples: [Float]) {
        card.note(frame: frame, heardAt: time)
        let first = Self.boundary(after: frame)
        let horizon = Self.boundary(after: frame + reserve)
        if rendered < frame { steering = nil }
        if steering == nil { begin(at: max(first, rendered), before: horizon) }
        let start = rendered
        var samples: [Float] = []
        while rendered < horizon, let block = nextBlock(isDue: rendered < frame + frames(in: Self.deadline)) {
            samples += block
        }
        let from = samples.isEmpty ? max(written, first) : start
        written = max(written, horizon, rendered, from)
        return (from, samples + [Float](silentFrames: written - from - samples.count / 2))
    }

    private static func boundary(after frame: Int) -> Int { (frame + blockFrames - 1) / blockFrames * blockFrames }

    private func frames(in seconds: Double) -> Int { Int(seconds * Double(rate)) }

    private func leaderTime(of frame: Int) -> Double? { card.time(of: frame).flatMap { leader?.otherTime(at: $0) } }

    /// The start is placed as late as can be, when the clocks are best known.
    private mutating func begin(at frame: Int, before horizon: Int) {
        guard let next = tape.nextTime, let now = leaderTime(of: frame), let limit = leaderTime(of: horizon),
            next < limit
        else { return }
        tape.rewind(to: now)
        steering = Steering(position: 0, rate: rate)
        appliedGains = gains
        rendered = frame
    }

    private mutating func nextBlock(isDue: Bool) -> [Float]? {
        guard var steered = steering, let time = leaderTime(of: rendered) else { return nil }
        let count = Self.blockFrames
        let target = tape.place(at: time)
        guard abs(target - steered.position) < Double(frames(in: Self.longestJump)), !tape.isSpent else {
            steering = nil
            return nil
        }
        let drift = (1 + (leader?.drift ?? 0)) / (1 + card.drift) - 1
        let (start, step) = steered.advance(by: count, target: target, drift: drift)
        guard tape.prepare(through: start + Double(count) * step) || isDue else { return nil }
        steering = steered
        rendered += count
        var block = tape.read(count, from: start, step: step)
        if gains != SyncedSpeaker.Gains() || appliedGains != gains {
            hc_fade(&block, count, 0, appliedGains.left, gains.left)
            hc_fade(&block, count, 1, appliedGains.right, gains.right)
            appliedGains = gains
        }
        return block
    }
}
