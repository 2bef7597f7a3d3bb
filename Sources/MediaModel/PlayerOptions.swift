/// How this machine plays.
package struct PlayerOptions: Sendable {
    package enum ReplayGain: String, CaseIterable, Codable, Sendable { case off, track, album }

    /// A PulseAudio or PipeWire sink's name, or `alsa:` and an ALSA device. Nil for the system's default.
    package var audioDevice: String?
    package var replayGain = ReplayGain.off
    package var isFullScreen = false

    package init() {}
}
