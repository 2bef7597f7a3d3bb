import RokuKit

extension RokuModel {
    private static let inputKeys = [
        "InputTuner": RokuApp.tunerID, "InputHDMI1": "tvinput.hdmi1", "InputHDMI2": "tvinput.hdmi2",
    ]

    /// Returns the status of the reply.
    mutating func strike(_ key: RokuKey, _ stroke: ECPRequest.Stroke) -> Int {
        if stroke == .up { return heldKeys.remove(key.wireName) == nil ? 202 : 200 }
        if stroke == .down { heldKeys.insert(key.wireName) }
        switch key.wireName {
        case "PowerOn": setPower(.on)
        case "PowerOff": setPower(.standby)
        case "Power": setPower(power == .on ? .standby : .on)
        default: if power == .on { press(key) }
        }
        return 200
    }

    private mutating func press(_ key: RokuKey) {
        if let character = key.literal { return setText((field?.text ?? "") + String(character)) }
        switch key.wireName {
        case "Home": show(nil)
        case "Search": openField()
        case "Enter": closeField()
        case "Back": if field == nil { show(nil) } else { closeField() }
        case "Backspace": setText(String(String.UnicodeScalarView((field?.text ?? "").unicodeScalars.dropLast())))
        case "VolumeUp": setVolume(volume + 1, muted: false)
        case "VolumeDown": setVolume(volume - 1, muted: false)
        case "VolumeMute": setVolume(volume, muted: !isMuted)
        case "ChannelUp": changeChannel(by: 1)
        case "ChannelDown": changeChannel(by: -1)
        case "Play": togglePlayback()
        default: if let input = Self.inputKeys[key.wireName] { _ = launch(input) }
        }
    }

    private mutating func togglePlayback() {
        guard let activeApp, !activeApp.hasPrefix("tvinput.") else { return }
        var toggled = playback ?? Playback(isPlaying: false, duration: .seconds(600))
        toggled.isPlaying.toggle()
        setPlayback(toggled)
    }

    private mutating func changeChannel(by step: Int) {
        guard activeApp == RokuApp.tunerID else { return }
        let numbers = RokuCatalog.channels.map(\.number)
        let index = numbers.firstIndex { $0 == channel }.map { $0 + step + numbers.count } ?? 0
        tune(to: numbers[index % numbers.count])
    }
}
