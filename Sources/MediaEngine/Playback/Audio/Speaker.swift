import CGStreamer
import FoundationEssentials
import Glibc
import HearthBase
import MediaModel
import Synchronization

/// The way to the sound device, with volume and balance. At full volume the samples pass unchanged.
package final class Speaker: Sendable {
    /// The sample formats that it takes. Each holds any lossless file's samples exactly.
    static let caps = "audio/x-raw,format={S16LE,S32LE,F32LE},layout=interleaved"

    /// Whether there is any sign of a sound device. It does not start GStreamer, and only playing gives certainty.
    package static var seemsPresent: Bool {
        let environment = ProcessInfo.processInfo.environment
        let runtime = environment["XDG_RUNTIME_DIR"] ?? "/run"
        let places = ["\(runtime)/pulse/native", "\(runtime)/pipewire-0", "/run/pulse/native"]
        // A machine without a sound card has no such folder.
        let cards = (try? FileManager.default.contentsOfDirectory(atPath: "/dev/snd")) ?? []
        return environment["PULSE_SERVER"] != nil || places.contains(where: FileManager.default.fileExists)
            || cards.contains { $0.hasPrefix("pcm") && $0.hasSuffix("p") }
    }

    /// Loads the sound plugins' libraries on another thread, which takes about as long as starting GStreamer does.
    static func loadLibraries() { librariesAreLoading }

    private static let librariesAreLoading: Void = startThread(named: "libraries") {
        for name in ["libgstpbutils-1.0.so.0", "libpulse.so.0"] { _ = dlopen(name, RTLD_LAZY) }
    }

    /// An audio sink, already connected to the device.
    let element: MediaElement
    private let volume: MediaElement
    private let volumeOutput: MediaPad?
    private let balance = Mutex(0.0)

    init(device: String?, levels: SoundLevels) throws {
        element = try Self.open(device)
        volume = try element.child("volume")
        volumeOutput = volume.pad("src")
        volumeOutput?.probeWritableBuffers(if: { [weak self] in self?.balance.withLock { $0 != 0 } == true }) {
            [weak self] samples, format in
            guard let self, let format else { return }
            Self.apply(balance: balance.withLock { $0 }, to: samples, format: format)
        }
        set(levels)
    }

    deinit { element.setState(.null) }

    func set(_ levels: SoundLevels) {
        volume.set("volume", levels.gain)
        balance.withLock { $0 = levels.balance }
    }

    /// `autoaudiosink` is not used: with no device it plays to nowhere and reports success.
    private static func open(_ device: String?) throws -> MediaElement {
        let (sinks, name): ([String], String?) =
            switch AudioDevice(device) {
            case .usual: (["pulsesink", "alsasink"], nil)
            case .sink(let name): (["pulsesink"], name)
            case .alsa(let name): (["alsasink"], name)
            }
        for sink in sinks where GStreamer.hasElement(sink) {
            let convert = "audioconvert dithering=none"
            let bin = try MediaElement.bin(
                "\(convert) ! \(caps) ! volume name=volume ! \(convert) ! audioresample ! \(sink) name=speaker")
            let speaker = try bin.child("speaker")
            if let name { speaker.set("device", name) }
            speaker.set("client-name", Product.name)
            if bin.setState(.ready) { return bin }
            bin.setState(.null)
        }
        throw AudioDevice.missing
    }

    /// Turns down the far side. GStreamer's own element for this cannot pass 24-bit or surround sound.
    private static func apply(balance: Double, to samples: UnsafeMutableRawBufferPointer, format: MediaFormat) {
        guard let channels = format.integer("channels"), channels >= 2 else { return }
        let gain = 1 - min(abs(balance), 1)
        func scale<Sample>(_ change: (Sample) -> Sample) {
            let all = samples.assumingMemoryBound(to: Sample.self)
            for index in stride(from: balance > 0 ? 0 : 1, to: all.count, by: channels) {
                all[index] = change(all[index])
            }
        }
        switch format.fields["format"] {
        case "S16LE": scale { (sample: Int16) in Int16(Double(sample) * gain) }
        case "S32LE": scale { (sample: Int32) in Int32(Double(sample) * gain) }
        default: scale { (sample: Float) in sample * Float(gain) }
        }
    }
}

extension Failure {
    /// The sound device's own error.
    init(speaker error: GStreamer.Failure) {
        self.init(.system, "The sound device failed: \(error).", hint: AudioDevice.missing.hint)
    }
}
