import HearthNet
import Hub
import Simulators

extension CommandGroup {
    static let remote = CommandGroup(
        title: "Remote",
        commands: [.key, .keys, .type, .apps, .launch, .channels, .tune, .power, .remote, .listen, .listenOffset],
        serveOptions: [Option("demo", help: "Add a simulated Roku TV, to try the hub with no hardware")],
        besideHub: { invocation, hub in
            guard invocation.has("demo") else { return }
            let tv = try SimulatedRoku()
            async let running: Void = tv.run()
            try await hub.remotes.addSimulatedRoku(at: tv.endpoint)
            try await running
        })
}
