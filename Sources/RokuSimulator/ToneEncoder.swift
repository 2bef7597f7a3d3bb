import COpus
import Glibc

/// The simulated TV's sound: a steady tone, as the 10 ms stereo Opus packets that a Roku sends.
struct ToneEncoder: ~Copyable {
    struct Unavailable: Error {}

    /// Left and right, so that a mix-down to mono shows.
    private static let frequencies = [440.0, 660.0]
    private static let sampleRate = 48000
    private static let packetLength = 480

    private let handle: OpaquePointer
    private var position = 0

    init() throws {
        guard let created = opus_encoder_create(Int32(Self.sampleRate), 2, OPUS_APPLICATION_RESTRICTED_LOWDELAY, nil)
        else { throw Unavailable() }
        handle = created
    }

    deinit { opus_encoder_destroy(handle) }

    mutating func nextPacket(amplitude: Double) -> [UInt8] {
        var samples = [Float](repeating: 0, count: 2 * Self.packetLength)
        for index in 0..<Self.packetLength {
            let time = Double(position + index) / Double(Self.sampleRate)
            for (channel, frequency) in Self.frequencies.enumerated() {
                samples[2 * index + channel] = Float(amplitude * sin(2 * .pi * frequency * time))
            }
        }
        position = (position + Self.packetLength) % Self.sampleRate
        var packet = [UInt8](repeating: 0, count: 1275)
        let length = opus_encode_float(handle, samples, Int32(Self.packetLength), &packet, Int32(packet.count))
        return Array(packet.prefix(Int(max(length, 0))))
    }
}
