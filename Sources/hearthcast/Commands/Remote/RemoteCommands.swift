import Hub

extension CommandGroup {
    static let remote = CommandGroup(
        title: "Remote",
        commands: [.key, .keys, .type, .apps, .launch, .channels, .tune, .power, .remote, .listen, .listenOffset],
        serveOptions: [Option("demo", help: "Add a simulated Roku TV and Chromecast, to try the hub with no hardware")],
        besideHub: { invocation, hub in
            if invocation.has("demo") { try await hub.demonstrate() }
        })
}
