import HearthBase
import HubCore
import HubHome
import WebAPI

extension Command {
    static let transport = [
        pause,
        sending("resume", API.resume, summary: "Play on, or start the queue"),
        sending("stop", API.stop, summary: "Stop"),
        sending("next", API.next, summary: "Play the next entry of the queue"),
        sending("previous", API.previous, summary: "Play the entry before, or this one from its start"),
    ]

    private static let pause = Command(
        "pause", summary: "Pause", options: [Option("all", help: "Pause every player that is playing")],
        examples: ["pause -d kitchen", "pause --all"]
    ) { invocation in
        guard invocation.has("all") else {
            return try await invocation.showAndAttend(invocation.call(API.pause, OnDevice(invocation.device)))
        }
        guard invocation.device == nil else { throw Failure(.invalid, "Give either --all or -d.") }
        let hush = try await invocation.call(API.pauseAll, Nothing())
        try invocation.show(hush, or: hush.paused.map(\.headline))
        guard hush.problems.isEmpty else { throw Failure(.refused, hush.problems.joined(separator: " ")) }
        if hush.paused.isEmpty { Log.note("Nothing was playing.") }
    }

    static let seek = Command(
        "seek", "TIME", summary: "Go to a time, or with + or - that far from here",
        examples: ["seek 1:30", "seek +30", "seek -10"]
    ) { invocation in
        let text = invocation.arguments[0]
        var seeking = API.Seeking(device: invocation.device)
        switch text.first {
        case "+": seeking.offset = try seconds(in: text.dropFirst())
        case "-": seeking.offset = -(try seconds(in: text.dropFirst()))
        default: seeking.position = try seconds(in: text)
        }
        try await invocation.showAndAttend(invocation.call(API.seek, seeking))
    }

    static let move = Command(
        "move", "DEVICE", summary: "Move what is playing, with its queue and position, to another player",
        examples: ["move bedroom -d kitchen"]
    ) { invocation in
        let moving = API.Moving(device: invocation.device, to: invocation.arguments[0])
        try await invocation.showAndAttend(invocation.call(API.movePlayback, moving))
    }

    private static func sending(_ name: String, _ operation: Operation<OnDevice, PlayerStatus>, summary: String)
        -> Command
    {
        Command(name, summary: summary, examples: ["\(name) -d kitchen"]) { invocation in
            try await invocation.showAndAttend(invocation.call(operation, OnDevice(invocation.device)))
        }
    }
}
