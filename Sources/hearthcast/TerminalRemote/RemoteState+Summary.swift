import HubControl
import HubCore

extension RemoteState {
    /// A line for each thing that is known.
    var summary: [String] {
        let channel = channel.map { [$0.number, $0.name, $0.program].compactMap(\.self).joined(separator: "  ") }
        let noApp = appIsUnknown == true ? "unknown" : "Home"
        let rows: KeyValuePairs = [
            "Power": power.rawValue,
            "App": power == .on ? screensaver.map { "\($0) (screensaver)" } ?? app?.name ?? noApp : nil,
            "Channel": channel,
            "Player": playback.flatMap(Self.describe),
            "Volume": volume.map { "\($0)" + (muted == true ? " (muted)" : "") },
            "Text": textField.map { $0.masked ? "(hidden)" : $0.text + "_" },
        ]
        return table(rows.compactMap { label, value in value.map { [label, $0] } })
    }

    private static func describe(_ playback: Playback) -> String? {
        guard playback.state != .stopped else { return nil }
        let times = [playback.position, playback.duration].compactMap { $0.map { clockTime($0.rounded(.down)) } }
        return "\(playback.state.rawValue)  \(times.joined(separator: " / "))"
    }
}
