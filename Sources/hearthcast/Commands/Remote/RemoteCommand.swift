import WebAPI

extension Command {
    static let remote = Command(
        "remote", summary: "Turn this terminal into a TV's remote", examples: ["remote", "remote -d bedroom"]
    ) { invocation in
        try RawTerminal.check()
        let device = try await invocation.call(API.findRemote, OnDevice(invocation.device))
        try await RawTerminal.take { try await RemoteScreen(for: device, on: $0, invocation).run() }
    }
}
