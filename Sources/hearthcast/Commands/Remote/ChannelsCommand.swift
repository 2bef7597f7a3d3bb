import HearthBase
import HubCore
import WebAPI

extension Command {
    static let channels = Command("channels", summary: "List the channels of a TV's tuner", examples: ["channels"]) {
        invocation in
        let channels = try await invocation.call(API.listChannels, OnDevice(invocation.device))
        if channels.isEmpty { Log.note("It has no tuner, or has not scanned for channels yet.") }
        try invocation.show(channels, or: table(channels.map { [$0.number, $0.name ?? ""] }))
    }

    static let tune = Command(
        "tune", "NUMBER", summary: "Switch a TV to a channel of its tuner", examples: ["tune 5.1"]
    ) {
        invocation in
        let tuning = API.Tuning(invocation.arguments[0], on: invocation.device)
        try invocation.show(await invocation.call(API.tuneChannel, tuning), or: [])
    }
}
