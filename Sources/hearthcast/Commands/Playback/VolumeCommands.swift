import HearthBase
import HubControl
import WebAPI

extension Command {
    static let loudness = [volume, mute]

    private static let volume = Command(
        "volume", "[N|+N|-N]", summary: "Show the volume, set it (0 to 100) or change it",
        examples: ["volume", "volume 25", "volume -5"]
    ) { invocation in
        let loudness = try await invocation.call(API.volume, invocation.volumeChange())
        try invocation.show(loudness, or: loudness.lines)
    }

    private static let mute = Command(
        "mute", "[on|off]", summary: "Mute, unmute, or switch between the two", examples: ["mute", "mute off -d tv"]
    ) { invocation in
        let muting = API.Muting(device: invocation.device, muted: invocation.arguments.first.map { $0 == "on" })
        let loudness = try await invocation.call(API.mute, muting)
        try invocation.show(loudness, or: loudness.lines)
    }
}

extension Invocation {
    /// Reads an argument of the form `N`, `+N` or `-N`, if there is one.
    func volumeChange() throws -> API.VolumeChange {
        var change = API.VolumeChange(device: device)
        guard let text = arguments.first else { return change }
        guard let number = Int(text), number.magnitude <= 100 else {
            throw Failure(
                .invalid, "\"\(text)\" is not a volume.",
                hint: "Give a level from 0 to 100, or a change such as +5 or -5.")
        }
        if text.first?.isNumber == true { change.level = number } else { change.change = number }
        return change
    }
}

extension Loudness {
    fileprivate var lines: [String] {
        [(volume.map { "Volume \($0)" } ?? "It does not tell its volume") + (muted == true ? ", muted" : "")]
    }
}
