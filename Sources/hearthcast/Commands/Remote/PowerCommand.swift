import WebAPI

extension Command {
    static let power = Command(
        "power", "[on|off]", summary: "Switch a TV on, even from deep sleep, or off; alone, tell what it is doing",
        examples: ["power on", "power off -d bedroom", "power --json"]
    ) { invocation in
        guard let word = invocation.arguments.first else {
            let state = try await invocation.call(API.remoteState, OnDevice(invocation.device))
            return try invocation.show(state, or: state.summary)
        }
        let change = API.PowerChange(on: word == "on", device: invocation.device)
        try invocation.show(await invocation.call(API.setPower, change), or: [])
    }
}
