import HubCore
import WebAPI

extension Command {
    static let launch = Command(
        "launch", "APP...", summary: "Open an app or an input, by its name or id",
        options: [
            Option("content-id", "ID", help: "Open this item inside the app"),
            Option("media-type", "TYPE", help: "What the item is: movie, episode, season, series, live…"),
        ],
        examples: ["launch netflix", "launch hdmi 2", "launch 12 --content-id 80100172 --media-type series"]
    ) { invocation in
        let launch = API.Launch(
            invocation.phrase, contentId: invocation.value(of: "content-id"),
            mediaType: invocation.value(of: "media-type"), on: invocation.device)
        let app = try await invocation.call(API.launchApp, launch)
        try invocation.show(app, or: ["Opened \(app.name)."])
    }
}
