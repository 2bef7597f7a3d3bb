import Glibc
import HearthBase

/// Picks each frame's quantiser: the best quality for as long as the link keeps up, and coarser as it falls behind.
///
/// It keeps count of the bits that a link of the given rate would not have carried yet.
struct QualityControl {
    typealias Instant = ContinuousClock.Instant

    /// At 16, scrolling text is as faithful as in VNC's JPEG. Past 34 it smears, so frames are left out instead.
    static let quantisers = 16...34
    /// Seconds of backlog that cost no quality, so that a keyframe passes unnoticed, and at which frames are left out.
    private static let backlogs = 0.15...0.5

    private(set) var quantiser = quantisers.lowerBound
    private var bits = 0.0
    private var rate = 1.0
    private var time: Instant?

    var isOverloaded: Bool { bits / rate > Self.backlogs.upperBound }
    /// Whether a frame of an unchanged picture would improve it.
    var canSharpen: Bool { quantiser > Self.quantisers.lowerBound && bits / rate < Self.backlogs.lowerBound }

    mutating func advance(to now: Instant, bitsPerSecond: Int) {
        bits = max(0, bits - (now - (time ?? now)).inSeconds * rate)
        time = now
        rate = Double(max(1, bitsPerSecond))
    }

    mutating func nextQuantiser(isKeyframe: Bool, pixels: Int) -> Int {
        let best = Self.quantisers.lowerBound
        let worst = Self.quantisers.upperBound
        let pressure = (bits / rate - Self.backlogs.lowerBound) / (Self.backlogs.upperBound - Self.backlogs.lowerBound)
        // A finer quantiser makes the whole picture worth sending again, so it comes in steps.
        var wanted = max(quantiser - 2, best + Int(clamping: max(0, pressure) * Double(worst - best)))
        if isKeyframe {
            // A keyframe of text takes about 1.5 bits for each pixel, and half as much for every six steps. It
            // should cross the link in a quarter of a second.
            wanted = max(wanted, best + Int(clamping: max(0, 6 * log2(1.5 * Double(pixels) / (rate / 4)))))
        }
        quantiser = min(max(wanted, best), worst)
        return quantiser
    }

    mutating func add(frameBytes: Int) { bits += Double(frameBytes * 8) }
}
