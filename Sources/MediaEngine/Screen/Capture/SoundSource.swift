import COpus
import CScreen
import MediaModel

/// Records the monitor of the default output. It owns the stream and the encoder, and is used by one thread.
final class SoundSource {
    /// Each packet holds ten milliseconds.
    private static let packetSamples = 480
    private static let packetDuration = Duration.milliseconds(10)

    private let pulse: OpaquePointer
    private let encoder: OpaquePointer
    private var samples = [Float](repeating: 0, count: packetSamples * 2)

    /// Whether a sound server answers. It opens a silent stream for playing, so nothing is recorded.
    static var isAvailable: Bool { hc_pulse_new(false, 100).map(hc_pulse_free) != nil }

    /// Nil if there is no sound server.
    init?() {
        guard let pulse = hc_pulse_new(true, 10) else { return nil }
        guard let encoder = opus_encoder_create(48_000, 2, OPUS_APPLICATION_RESTRICTED_LOWDELAY, nil) else {
            hc_pulse_free(pulse)
            return nil
        }
        self.pulse = pulse
        self.encoder = encoder
    }

    deinit {
        hc_pulse_free(pulse)
        opus_encoder_destroy(encoder)
    }

    /// Blocks until the next packet is full. Nil once the server has gone.
    func read(number: Int) -> LiveSound? {
        guard hc_pulse_read(pulse, &samples, samples.count) else { return nil }
        let start = ContinuousClock.now - Self.packetDuration
        let opus = [UInt8](unsafeUninitializedCapacity: 1_000) { bytes, count in
            guard let room = bytes.baseAddress else { return }
            count = max(0, Int(opus_encode_float(encoder, samples, Int32(Self.packetSamples), room, 1_000)))
        }
        return LiveSound(opus: opus, number: number, capturedAt: start)
    }
}
