import HearthBase
import MediaModel

/// Puts a video stream's packets in order, asks for those that are missing, and yields only frames that decode whole.
///
/// It holds nothing back: a frame comes out the moment its last packet is in.
struct FrameAssembler {
    typealias Instant = ContinuousClock.Instant

    /// After this long without a repair, or past a gap this wide, a keyframe is quicker.
    private static let longestWait = Duration.milliseconds(700)
    private static let widestGap = 1_500

    private(set) var lostPackets = 0
    private var builder: FrameBuilder
    private var highest: UInt16?
    /// The packet to be taken next, or nil while a keyframe is awaited.
    private var expected: UInt16?
    /// The timestamp of the keyframe at which it last began.
    private var startTimestamp: UInt32?
    /// False from such a beginning until it has proved to be a keyframe's.
    private var hasKeyframe = false
    private var early: [UInt16: MediaPacket] = [:]
    private var missing: [UInt16: (since: Instant, nextRequest: Instant)] = [:]
    private var lastRepair: Instant?
    private var nextKeyframeRequest: Instant

    /// A sender starts with a keyframe, so none is asked for at first.
    init(codec: VideoCodec, now: Instant) {
        builder = FrameBuilder(codec: codec)
        nextKeyframeRequest = now + .milliseconds(300)
    }

    var isRepairing: Bool { !missing.isEmpty }
    /// The whole slices so far of the frame that is arriving, unless that is a keyframe.
    var beginning: VideoFrame? { hasKeyframe ? builder.beginning : nil }

    mutating func add(_ packet: MediaPacket, now: Instant) -> [TimedFrame] {
        let previous = highest ?? packet.sequence &- 1
        let advance = packet.sequence.steps(after: previous)
        if advance > 0 { highest = packet.sequence }
        if let expected, packet.sequence.steps(after: expected) > Self.widestGap { awaitKeyframe() }
        // While packets can still be repaired, those just before a keyframe's first slice may be new parameter sets.
        let isStart =
            advance > 0 && packet.timestamp != startTimestamp
            && VideoPayload.startsKeyframe(packet.payload, codec: builder.codec, needsParameters: expected != nil)
        if isStart {
            // Nothing before a keyframe is needed any more.
            if packet.sequence != expected { awaitKeyframe() }
            expected = packet.sequence
            startTimestamp = packet.timestamp
        } else if expected != nil, advance > 1 {
            for step in 1..<advance { missing[previous &+ UInt16(step)] = (now, now) }
            lostPackets += advance - 1
        }
        guard let expected, packet.sequence.steps(after: expected) >= 0 else { return [] }
        if missing.removeValue(forKey: packet.sequence) != nil { lastRepair = now }
        early[packet.sequence] = packet
        return takeFrames()
    }

    /// Drops everything until the next keyframe, and asks for one.
    mutating func awaitKeyframe() {
        expected = nil
        startTimestamp = nil
        hasKeyframe = false
        early = [:]
        missing = [:]
        builder.discard()
    }

    /// What to ask of the sender now.
    mutating func requests(source: UInt32, now: Instant) -> [ControlPacket] {
        if missing.values.contains(where: { now - max($0.since, lastRepair ?? $0.since) > Self.longestWait }) {
            awaitKeyframe()
        }
        guard let expected else {
            guard now >= nextKeyframeRequest else { return [] }
            nextKeyframeRequest = now + .milliseconds(300)
            return [.keyframeRequest(source: source)]
        }
        let due = missing.filter { now >= $0.value.nextRequest }.keys
            .sorted { $0.steps(after: expected) < $1.steps(after: expected) }.prefix(256)
        for sequence in due {
            // Waiting twice as long each time keeps a slow link from filling with copies.
            let since = missing[sequence]?.since ?? now
            missing[sequence] = (since, now + min(max(.milliseconds(4), now - since), .milliseconds(200)))
        }
        return due.isEmpty ? [] : [.missing(source: source, sequences: Array(due))]
    }

    private mutating func takeFrames() -> [TimedFrame] {
        var frames: [TimedFrame] = []
        while let sequence = expected, let packet = early.removeValue(forKey: sequence) {
            expected = sequence &+ 1
            for timed in builder.add(packet) where expected != nil {
                // A decoder starts only at a keyframe with its parameter sets, and some senders repeat those between.
                hasKeyframe = hasKeyframe || (timed.frame.isKeyframe && builder.isDecodable)
                if hasKeyframe { frames.append(timed) } else { awaitKeyframe() }
            }
            if builder.isOverfull { awaitKeyframe() }
        }
        return frames
    }
}
