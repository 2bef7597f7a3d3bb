import MediaModel

/// A leader's packets of `SoundFormat.live`, for a player that reads a stream and keeps its own time.
package struct PacedSound {
    private static let format = SoundFormat.live
    /// In frames: a smaller difference from the right place is not worth a jump.
    private static let tolerance = 96.0

    private var tape = Tape(rate: format.rate)
    /// Nil until the first read.
    private var position: Double?

    package init() {}

    package mutating func append(_ packet: TimedPacket) {
        tape.append(packet) { [Float](pcm: $0, bits: Self.format.bits) }
    }

    /// The frames that are heard from `time` on, with silence where there are no packets.
    package mutating func read(_ frames: Int, heardAt time: Microseconds) -> [Int16] {
        let isInReach = position.map { abs(tape.place(at: Double(time)) - $0) < Double(Self.format.rate) } ?? false
        if !isInReach { tape.rewind(to: Double(time)) }
        let place = tape.place(at: Double(time)).rounded()
        let start = position.flatMap { isInReach && abs(place - $0) <= Self.tolerance ? $0 : nil } ?? place
        position = start + Double(frames)
        let pcm = tape.read(frames, from: start, step: 1).pcm(bits: Self.format.bits)
        return pcm.withUnsafeBytes { Array($0.assumingMemoryBound(to: Int16.self)) }
    }
}
