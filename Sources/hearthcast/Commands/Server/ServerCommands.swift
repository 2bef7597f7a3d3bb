import HearthBase
import Hub
import HubLocal

extension CommandGroup {
    static let server = CommandGroup(
        title: "Your library", commands: Command.media + Command.playlist,
        serveOptions: [Option("media", "DIR", help: "Share this folder, now and on later runs (may be repeated)")],
        configure: { invocation, options in
            options.server.folders = invocation.values(of: "media").map(\.fromCurrentFolder)
        })
}
