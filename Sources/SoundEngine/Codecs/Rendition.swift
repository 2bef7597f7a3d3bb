import CSound
import MediaModel

/// A stream of stereo sound in one format, for all the rooms that take that.
package final class Rendition {
    package let format: SoundFormat
    private let side: Side
    private let encoder: any PacketEncoder
    private var source: (rate: Int, resampler: Resampler?)?
    /// When the encoder's first frame is heard.
    private var origin = 0.0
    private var framesTaken = 0
    private var packetsMade = 0

    package init(_ format: SoundFormat, side: Side) throws {
        self.format = format
        self.side = side
        encoder = try format.makeEncoder()
    }

    package var header: [UInt8] { encoder.header }

    /// Takes the sound that follows what it was last given, and returns the packets that this completes. At the
    /// format's own rate the samples are left as they are.
    ///
    /// - Parameter time: When the first sample is heard, in microseconds.
    package func add(_ stereo: [Float], rate: Int, at time: Double) throws -> [TimedPacket] {
        var packets: [TimedPacket] = []
        if source?.rate != rate {
            packets = encode(source?.resampler?.drain() ?? [])
            source = (rate, rate == format.rate ? nil : try Resampler(from: rate, to: format.rate))
            origin = time - duration(of: framesTaken)
        }
        return packets + encode(source?.resampler?.convert(stereo) ?? stereo)
    }

    private func encode(_ stereo: [Float]) -> [TimedPacket] {
        framesTaken += stereo.count / 2
        return encoder.encode(stereo.taking(side, channels: format.channels)).map { bytes in
            let start = origin + duration(of: packetsMade * encoder.packetFrames - encoder.delay)
            packetsMade += 1
            return TimedPacket(time: Microseconds(start.rounded()), bytes: bytes)
        }
    }

    private func duration(of frames: Int) -> Double { Double(frames) * 1e6 / Double(format.rate) }
}

private final class Resampler {
    private let handle: OpaquePointer
    private let ratio: Double
    /// Room for what the library holds back, which is far less than a second.
    private let spareFrames: Int

    init(from rate: Int, to newRate: Int) throws {
        guard let created = hc_resampler_new(Int32(rate), Int32(newRate)) else {
            throw SoundLibraries.failure(of: "Resampling")
        }
        handle = created
        ratio = Double(newRate) / Double(rate)
        spareFrames = newRate
    }

    deinit { hc_resampler_free(handle) }

    func convert(_ stereo: [Float]) -> [Float] { run(stereo, frames: stereo.count / 2) }

    func drain() -> [Float] { run(nil, frames: 0) }

    private func run(_ stereo: UnsafePointer<Float>?, frames: Int) -> [Float] {
        let capacity = Int(Double(frames) * ratio) + spareFrames
        return [Float](unsafeUninitializedCapacity: 2 * capacity) { result, filled in
            filled = 2 * hc_resample(handle, stereo, frames, result.baseAddress, capacity)
        }
    }
}
