/// Turns packets that arrive unevenly into an unbroken run of samples.
struct Playout: ~Copyable {
    private var buffer = JitterBuffer()
    private var decoder: OpusDecoder

    init() throws { decoder = try OpusDecoder() }

    /// How long a packet waits here on average.
    var delay: Duration { .seconds(buffer.meanDepth * Double(decoder.packetLength) / Double(OpusDecoder.sampleRate)) }

    mutating func insert(_ payload: [UInt8], number: Int) { buffer.insert(payload, number: number) }

    /// The next packet's worth of interleaved stereo.
    mutating func next() -> [Float] {
        switch buffer.next() {
        case .play(let payload, let stretch): Self.stretched(decoder.decode(payload), by: stretch)
        case .conceal: decoder.conceal()
        case .silence: decoder.silence()
        }
    }

    /// Resamples a packet to be `extra` samples longer. Its ends stay as they are, so that it joins without a click.
    static func stretched(_ samples: [Float], by extra: Int) -> [Float] {
        let channels = OpusDecoder.channels
        let length = samples.count / channels
        let isLongEnough = length > 4 && length + extra > 1
        guard extra != 0, isLongEnough else { return samples }
        let step = Float(length - 1) / Float(length + extra - 1)
        return (0..<(length + extra) * channels).map { index in
            let position = Float(index / channels) * step
            let whole = Int(position)
            func sample(_ offset: Int) -> Float {
                samples[min(max(whole + offset, 0), length - 1) * channels + index % channels]
            }
            return catmullRom(sample(-1), sample(0), sample(1), sample(2), at: position - Float(whole))
        }
    }

    /// The curve between `b` and `c`. A straight line would dull the treble whenever the drift is corrected.
    private static func catmullRom(_ a: Float, _ b: Float, _ c: Float, _ d: Float, at t: Float) -> Float {
        let cubic: Float = 3 * (b - c) + d - a
        let square: Float = 2 * a - 5 * b + 4 * c - d
        return b + 0.5 * t * (c - a + t * (square + t * cubic))
    }
}
