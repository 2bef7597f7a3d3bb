import CSound
import MediaModel

/// A leader's packets as one unbroken run of stereo frames: silence fills their gaps, and what comes late is left out.
///
/// Packets are decoded only as they are needed. Times are microseconds of the leader's clock.
struct Tape {
    typealias Decode = ([UInt8]) -> [Float]

    private static let reach = Int(HC_INTERPOLATION_REACH)
    /// A packet that is stamped this close to the end of the one before follows it directly, in microseconds.
    private static let seam = 2000.0
    /// What it takes to hold a packet, however small that is.
    private static let packetOverhead = 64

    private let rate: Double
    private var packets: ArraySlice<(packet: TimedPacket, decode: Decode)> = []
    private(set) var waitingBytes = 0
    /// The frames from number `first` on.
    private var samples: [Float] = []
    private var first = 0
    /// A frame, and when it is heard.
    private var anchor = (frame: 0.0, time: 0.0)
    private var endsInSilence = true

    init(rate: Int) { self.rate = Double(rate) }

    /// When the next packet that has not been decoded begins.
    var nextTime: Double? { packets.first.map { Double($0.packet.time) } }

    /// Whether all its sound has been read, and only silence is left.
    var isSpent: Bool { packets.isEmpty && endsInSilence && samples.allSatisfy { $0 == 0 } }

    private var end: Int { first + samples.count / 2 }

    mutating func append(_ packet: TimedPacket, decode: @escaping Decode) {
        packets.append((packet, decode))
        waitingBytes += packet.bytes.count + Self.packetOverhead
    }

    /// Forgets what it has decoded, and numbers its frames anew from one that is heard at `time`.
    mutating func rewind(to time: Double) {
        samples = [Float](silentFrames: Self.reach)
        first = -Self.reach
        anchor = (0, time)
        endsInSilence = true
    }

    func place(at time: Double) -> Double { anchor.frame + (time - anchor.time) * rate / 1e6 }

    /// Decodes as far as is needed to read up to a place, and returns whether its packets reach so far.
    mutating func prepare(through place: Double) -> Bool {
        let needed = Int(place) + Self.reach + 1
        while end < needed {
            guard let (packet, decode) = packets.first else { return false }
            let gap = self.place(at: Double(packet.time)) - Double(end)
            let isSeamless = !endsInSilence && abs(gap) <= Self.seam * rate / 1e6
            let skew = isSeamless ? 0 : Int(gap.rounded())
            if skew > 0 {
                addSilence(min(skew, needed - end))
                continue
            }
            packets.removeFirst()
            waitingBytes -= packet.bytes.count + Self.packetOverhead
            if packets.startIndex > 1024 { packets = Array(packets)[...] }
            // No packet lasts a second, so one that is later than that need not be decoded.
            guard -skew < Int(rate), case let sound = decode(packet.bytes).dropFirst(-2 * skew), !sound.isEmpty else {
                continue
            }
            anchor = (Double(end + skew), Double(packet.time))
            samples += sound
            endsInSilence = false
        }
        return true
    }

    /// Reads frames `step` apart, with silence for any that it lacks, and lets go of those before them.
    mutating func read(_ frames: Int, from start: Double, step: Double) -> [Float] {
        let last = start + Double(frames) * step
        if !prepare(through: last) { addSilence(Int(last) + Self.reach + 1 - end) }
        let missing = first - (Int(start) - Self.reach)
        if missing > 0 {
            samples = [Float](silentFrames: missing) + samples
            first -= missing
        }
        defer {
            let passed = Int(last) - Self.reach - first
            samples.removeFirst(2 * passed)
            first += passed
        }
        let offset = start - Double(first)
        if step == 1, start == start.rounded() { return Array(samples[2 * Int(offset)..<2 * (Int(offset) + frames)]) }
        return [Float](unsafeUninitializedCapacity: 2 * frames) { result, filled in
            hc_interpolate(samples, offset, step, frames, result.baseAddress)
            filled = 2 * frames
        }
    }

    private mutating func addSilence(_ frames: Int) {
        samples += [Float](silentFrames: frames)
        endsInSilence = true
    }
}
