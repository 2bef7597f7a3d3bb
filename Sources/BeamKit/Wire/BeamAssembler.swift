import MediaModel

/// Joins datagrams into frames, and yields only those that decode whole: in order, and after a loss from a keyframe on.
struct BeamAssembler {
    typealias Instant = ContinuousClock.Instant

    private struct Pending {
        let count: UInt16
        let since: Instant
        var parts: [UInt16: BeamDatagram] = [:]
        var byteCount = 0
        var whole: VideoFrame?
    }

    private static let patience = Duration.seconds(1)
    private static let mostPending = 64

    private var pending: [UInt32: Pending] = [:]
    private var newest: UInt32?

    /// Whether whole frames wait for one that has not come.
    var isStuck: Bool { pending.values.count { $0.whole != nil } >= 2 }

    mutating func add(_ bytes: [UInt8], now: Instant) -> [VideoFrame] {
        guard let part = BeamDatagram.parse(bytes) else { return [] }
        let number = part.frameNumber
        // Far behind is a new broadcast whose first frame was lost.
        if let last = newest, Int32(truncatingIfNeeded: last &- number) > Self.mostPending { self = BeamAssembler() }
        guard isAhead(number) else { return [] }
        var frame = pending.removeValue(forKey: number) ?? Pending(count: part.count, since: now)
        // After a failed send a host uses the number again, for another frame.
        if frame.count != part.count || now - frame.since > Self.patience {
            frame = Pending(count: part.count, since: now)
        }
        if frame.parts.isEmpty { makeRoom(now: now) }
        if frame.parts.updateValue(part, forKey: part.index) == nil { frame.byteCount += bytes.count }
        guard frame.byteCount + pending.values.reduce(0, { $0 + $1.byteCount }) <= VideoFrame.maximumBytes else {
            pending = [:]
            return []
        }
        if frame.parts.count == Int(frame.count) {
            // A malformed frame counts as lost.
            frame.whole = try? BeamDatagram.join((0..<frame.count).compactMap { frame.parts[$0] })
        }
        pending[number] = frame
        return takeFrames(from: frame.whole?.isKeyframe == true ? number : newest.map { $0 &+ 1 })
    }

    /// Frame 0 begins a new broadcast.
    private func isAhead(_ number: UInt32) -> Bool {
        newest.map { Int32(truncatingIfNeeded: number &- $0) > 0 || (number == 0 && $0 != 0) } ?? true
    }

    private mutating func makeRoom(now: Instant) {
        pending = pending.filter { now - $0.value.since <= Self.patience }
        if pending.count >= Self.mostPending, let oldest = pending.min(by: { $0.value.since < $1.value.since }) {
            pending[oldest.key] = nil
        }
    }

    private mutating func takeFrames(from first: UInt32?) -> [VideoFrame] {
        var frames = [VideoFrame]()
        var next = first
        while let number = next, let frame = pending[number]?.whole {
            frames.append(frame)
            pending[number] = nil
            newest = number
            next = number &+ 1
        }
        if !frames.isEmpty { pending = pending.filter { isAhead($0.key) } }
        return frames
    }
}
