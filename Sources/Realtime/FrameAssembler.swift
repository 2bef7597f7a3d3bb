import MediaModel

/// Puts a video stream's packets in order, asks for those that are missing, and yields only frames that decode whole.
///
/// It holds nothing back: a frame comes out the moment its last packet is in.
struct FrameAssembler {
    typealias Instant = ContinuousClock.Instant

    /// After this long without a repair, or past a gap this wide, a keyframe is quicker.
    private static let longestWait = Duration.milliseconds(700)
    private static let widestGap = 1_500

    private(set) var highest: UInt16?
    private(set) var lostPackets = 0
    /// Those that no repair has brought.
    private(set) var absentPackets = 0
    /// The packet to be taken next, or nil while a keyframe is awaited.
    private var expected: UInt16?
    private var early: [UInt16: MediaPacket] = [:]
    private var missing: [UInt16: (since: Instant, nextRequest: Instant)] = [:]
    private var units: [[UInt8]] = []
    private var byteCount = 0
    private var lastRepair: Instant?
    private var nextKeyframeRequest: Instant

    /// A sender starts with a keyframe, so none is asked for at first.
    init(now: Instant) { nextKeyframeRequest = now + .milliseconds(300) }

    var isRepairing: Bool { !missing.isEmpty }

    mutating func add(_ packet: MediaPacket, now: Instant) -> [VideoFrame] {
        let previous = highest ?? packet.sequence &- 1
        let advance = packet.sequence.steps(after: previous)
        if advance > 0 {
            highest = packet.sequence
            absentPackets = absentPackets + advance - 1
        }
        if let expected, packet.sequence.steps(after: expected) > Self.widestGap { awaitKeyframe() }
        if advance > 0, H264Payload.startsKeyframe(packet.payload) {
            // Nothing before a keyframe is needed any more.
            awaitKeyframe()
            expected = packet.sequence
        } else if expected != nil, advance > 1 {
            for step in 1..<advance { missing[previous &+ UInt16(step)] = (now, now) }
            lostPackets += advance - 1
        }
        guard let expected, packet.sequence.steps(after: expected) >= 0 else { return [] }
        if missing.removeValue(forKey: packet.sequence) != nil {
            absentPackets = absentPackets - 1
            lastRepair = now
        }
        early[packet.sequence] = packet
        return takeFrames()
    }

    /// Drops everything until the next keyframe, and asks for one.
    mutating func awaitKeyframe() {
        expected = nil
        early = [:]
        missing = [:]
        units = []
        byteCount = 0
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

    private mutating func takeFrames() -> [VideoFrame] {
        var frames: [VideoFrame] = []
        while let sequence = expected, let packet = early.removeValue(forKey: sequence) {
            expected = sequence &+ 1
            H264Payload.join(packet.payload, to: &units)
            byteCount += packet.payload.count
            if byteCount > VideoFrame.maximumBytes {
                awaitKeyframe()
            } else if packet.marker {
                frames.append(VideoFrame(units: exchange(&units, with: [])))
                byteCount = 0
            }
        }
        return frames
    }
}
