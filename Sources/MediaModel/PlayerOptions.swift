import HearthBase

/// How this machine plays.
package struct PlayerOptions: Sendable {
    package enum ReplayGain: String, CaseIterable, Codable, Sendable { case off, track, album }

    /// A PulseAudio or PipeWire sink's name, or `alsa:` and an ALSA device. Nil for the system's default.
    package var audioDevice: String?
    package var replayGain = ReplayGain.off
    package var isFullScreen = false

    package init() {}
}

/// Where this machine's sound goes.
package enum AudioDevice: Equatable, Sendable {
    /// The sound server's usual sink or, with no server, ALSA's default device.
    case usual
    case sink(String)
    case alsa(String)

    /// - Parameter name: As `PlayerOptions.audioDevice` has it.
    package init(_ name: String?) {
        self = name.map { $0.hasPrefix("alsa:") ? .alsa(String($0.dropFirst("alsa:".count))) : .sink($0) } ?? .usual
    }

    /// Whether only one stream at a time may have it.
    package var isExclusive: Bool { if case .alsa = self { true } else { false } }

    package static let missing = Failure(
        .system, "This machine has no sound device that the player can open.",
        hint: "Start PulseAudio or PipeWire, or choose a device with --audio-device.")
}
