import Hub
import HubLocal
import MediaModel

extension CommandGroup {
    /// This machine is played to like any other device, so it has no commands of its own.
    static let renderer = CommandGroup(
        title: "This machine", commands: [],
        serveOptions: [
            Option("no-player", help: "Do not offer this machine as a player"),
            Option("audio-device", "NAME", help: "Play to this PulseAudio or PipeWire sink, or to alsa:DEVICE"),
            Option("volume-limit", "N", help: "Let no controller set this machine louder than N of 100"),
            Option("replay-gain", "off|track|album", help: "Even out loudness by the files' ReplayGain tags"),
            Option("fullscreen", help: "Show videos and photos on the whole screen"),
        ]
    ) { invocation, options in
        options.player.isEnabled = !invocation.has("no-player")
        if let limit = try invocation.number(of: "volume-limit", in: 0...100) { options.player.volumeLimit = limit }
        options.player.output.audioDevice = invocation.value(of: "audio-device")
        options.player.output.replayGain =
            invocation.value(of: "replay-gain").flatMap(PlayerOptions.ReplayGain.init) ?? .off
        options.player.output.isFullScreen = invocation.has("fullscreen")
    }
}
