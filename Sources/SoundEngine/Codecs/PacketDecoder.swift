import CSound
import HearthBase
import MediaModel

/// Turns a leader's packets of stereo PCM or FLAC into samples.
package final class PacketDecoder {
    /// Leaders send at most 150 ms at a time. FLAC could otherwise pack minutes into a few bytes.
    private static let longestPacket = 0.5

    private let format: SoundFormat
    private let flac: OpaquePointer?

    package init(_ format: SoundFormat, header: [UInt8]) throws {
        guard format.codec != .opus, format.channels == 2 else {
            throw Failure(.unsupported, "Only stereo PCM and FLAC can be played in sync.")
        }
        self.format = format
        flac = format.codec == .flac ? hc_flac_decoder_new(header, header.count) : nil
        guard flac != nil || format.codec == .pcm else { throw SoundLibraries.failure(of: "Decoding FLAC") }
    }

    deinit { flac.map(hc_flac_decoder_free) }

    /// Empty for a damaged packet.
    package func decode(_ packet: [UInt8]) -> [Float] {
        guard let flac else {
            return packet.count.isMultiple(of: format.frameBytes) ? [Float](pcm: packet, bits: format.bits) : []
        }
        let capacity = Int(Self.longestPacket * Double(format.rate))
        return [Float](unsafeUninitializedCapacity: 2 * capacity) { samples, filled in
            filled = 2 * hc_flac_decode(flac, packet, packet.count, samples.baseAddress, capacity)
        }
    }
}
