import HearthNet
import Hub
import HubLive

extension Command {
    static let watch = Command(
        "watch", "[HOST]", summary: "Watch a screen that another machine or an iPhone shares",
        options: [
            Option("fullscreen", help: "Fill the screen"),
            Option("stats", help: "Show live figures over the picture (with --json, they are printed each second)"),
            Option("no-sound", help: "Watch without sound"),
            Option("beamroom", help: "Use the unencrypted BeamRoom transport even where WebRTC is offered"),
        ],
        examples: [
            "watch", "watch laptop --fullscreen", "watch 192.168.1.20 --stats",
            "watch http://192.168.1.20:8889/camera/whep",
        ]
    ) { invocation in
        var options = ScreenWatch.Options()
        options.isFullscreen = invocation.has("fullscreen")
        options.showsFigures = invocation.has("stats")
        options.wantsSound = !invocation.has("no-sound")
        options.transports = Hub.screenTransports
        options.chosenTransport = options.transports.map(\.name).first { invocation.has($0.rawValue) }
        let finder = ScreenFinder(network: Network(only: invocation.values(of: "interface")), options: options)
        let host = try await finder.find(invocation.arguments.first ?? invocation.device)
        do {
            try await ScreenWatch(host, options: options).run { try invocation.show($0, or: []) }
        } catch  where Task.isCancelled {}
    }
}
