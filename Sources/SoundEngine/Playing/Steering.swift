/// Keeps a room's place in a stream where the clocks say it should be. Places are in frames of the stream.
///
/// While the card drifts from the leader it reads between the frames, at a smoothly changing speed. While nothing
/// drifts it reads whole frames, so that the samples are untouched. It is pure.
struct Steering {
    /// An error is worked off with this time constant, in seconds.
    private static let settlingTime = 0.5
    /// The most by which the speed is changed for that.
    private static let widestCorrection = 0.004
    /// The least, so that a glide to a whole frame ends.
    private static let gentlestGlide = 100e-6
    /// A drift is followed from the first of these, until it falls below the second. A slighter one is made up for by a
    /// glide of one frame every few seconds.
    private static let drifting = (from: 10e-6, until: 6e-6)
    /// In seconds: an error that is put up with for untouched samples, beyond the half frame that rounding leaves.
    private static let tolerance = 12e-6
    /// In seconds: an error that would take too long to work off.
    private static let longestError = 0.01

    private(set) var position: Double
    private(set) var jumps = 0
    private let rate: Double
    private var isDrifting = false
    /// What is left of a glide to a whole frame.
    private var glide = 0.0

    init(position: Double, rate: Int) {
        self.position = position
        self.rate = Double(rate)
    }

    /// Moves on by so many of the card's frames, and returns where in the stream those are read.
    ///
    /// - Parameters:
    ///   - target: The place that the first of them should play.
    ///   - drift: How much faster than the card the stream passes.
    mutating func advance(by frames: Int, target: Double, drift: Double) -> (start: Double, step: Double) {
        if abs(target - position) > Self.longestError * rate {
            position = target.rounded()
            glide = 0
            jumps += 1
        }
        let start = position
        let count = Double(frames)
        let isAtRest = start == start.rounded() && abs(target - start) <= 0.5 + Self.tolerance * rate
        isDrifting = isDrifting ? abs(drift) > Self.drifting.until : !isAtRest && abs(drift) > Self.drifting.from
        if isDrifting {
            glide = 0
            position += count * (1 + drift + correction(for: target - start))
            return (start, (position - start) / count)
        }

        if glide == 0, !isAtRest { glide = target.rounded() - start }
        let reach = count * max(abs(correction(for: glide)), Self.gentlestGlide)
        let shift = min(max(glide, -reach), reach)
        glide -= shift
        position += count + shift
        if glide == 0 { position.round() }
        return (start, (position - start) / count)
    }

    private func correction(for error: Double) -> Double {
        min(max(error / (Self.settlingTime * rate), -Self.widestCorrection), Self.widestCorrection)
    }
}
