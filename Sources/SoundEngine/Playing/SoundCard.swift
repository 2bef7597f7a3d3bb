import CSound
import HearthBase
import MediaModel

/// An open sound card. Its calls may block for a moment.
final class SoundCard {
    private let handle: UnsafeMutablePointer<hc_card>

    init(_ device: AudioDevice, rate: Int) throws {
        let opened =
            switch device {
            case .usual: hc_pulse_card(nil, Int32(rate)) ?? hc_alsa_card("default", Int32(rate))
            case .sink(let name): hc_pulse_card(name, Int32(rate))
            case .alsa(let name): hc_alsa_card(name, Int32(rate))
            }
        guard let opened else { throw AudioDevice.missing }
        handle = opened
    }

    deinit { handle.pointee.close(handle) }

    /// The rate at which a sound server runs the device, if one does.
    static func ownRate(of device: AudioDevice) -> Int? {
        let rate: Int32 =
            switch device {
            case .usual: hc_pulse_card_rate(nil)
            case .sink(let name): hc_pulse_card_rate(name)
            case .alsa: 0
            }
        return rate > 0 ? Int(rate) : nil
    }

    /// How many frames it should hold beyond its last reading.
    var reserve: Int { Int(handle.pointee.reserve) }

    /// The first frame that can still be written, and when that is heard.
    func readClock() throws -> (frame: Int, heardAt: Double) {
        var reading = hc_card_reading()
        guard handle.pointee.read_clock(handle, &reading) else { throw AudioDevice.missing }
        return (Int(reading.frame), reading.heard_at)
    }

    func write(_ stereo: [Float], at frame: Int) throws {
        guard stereo.isEmpty || handle.pointee.write(handle, Int64(frame), stereo, stereo.count / 2) else {
            throw AudioDevice.missing
        }
    }
}
