import CSound
import HearthBase
import MediaModel

/// Samples are floats from -1 to 1. Stereo frames are interleaved.
extension [Float] {
    /// From little-endian integers.
    package init(pcm bytes: [UInt8], bits: Int) {
        let count = bytes.count / (bits / 8)
        self.init(unsafeUninitializedCapacity: count) { samples, filled in
            hc_unpack_samples(bytes, count, Int32(bits / 8), samples.baseAddress)
            filled = count
        }
    }

    package init(silentFrames: Int) { self.init(repeating: 0, count: 2 * silentFrames) }

    package func pcm(bits: Int) -> [UInt8] {
        [UInt8](unsafeUninitializedCapacity: count * bits / 8) { bytes, filled in
            hc_pack_samples(self, count, Int32(bits / 8), bytes.baseAddress)
            filled = count * bits / 8
        }
    }

    /// One side of stereo frames, or both, in one channel or in two.
    func taking(_ side: Side, channels: Int) -> [Float] {
        guard side != .both || channels == 1 else { return self }
        let left: Float = side == .both ? 0.5 : side == .left ? 1 : 0
        return [Float](unsafeUninitializedCapacity: count / 2 * channels) { mixed, filled in
            hc_mix_down(self, count / 2, left, 1 - left, Int32(channels), mixed.baseAddress)
            filled = count / 2 * channels
        }
    }
}

/// The libraries that playing in sync loads on first use.
package enum SoundLibraries {
    /// The file names of those that cannot be loaded, such as `libsoxr.so.0`.
    package static func missingLibraries() -> [String] {
        String(filledBy: { hc_list_missing_sound_libraries($0, $1) }).split(separator: " ").map(String.init)
    }

    static func failure(of job: String) -> Failure {
        Failure(.system, "\(job) could not be started.", hint: "`hearthcast doctor` names any library that is missing.")
    }
}
