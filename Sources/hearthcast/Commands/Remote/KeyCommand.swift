import HearthBase
import Hub
import WebAPI

extension Command {
    static let key = Command(
        "key", "KEY...", summary: "Press keys of a TV's remote, in order",
        options: [
            Option("hold", "SECONDS", help: "Hold each key down for this long")
        ],
        examples: ["key home down select", "key right --hold 2", "key hdmi1 -d bedroom"]
    ) { invocation in
        // A mistyped key is reported at once, without waiting for a device.
        for name in invocation.arguments { try Hub.check(key: name) }
        let hold = try invocation.value(of: "hold").map { text in
            guard let seconds = Double(text), API.holdSeconds.contains(seconds) else {
                throw Failure(
                    .invalid, "--hold takes 0 to \(Int(API.holdSeconds.upperBound)) seconds, not \"\(text)\".")
            }
            return seconds
        }
        let done = try await invocation.call(
            API.pressKeys, API.Keys(invocation.arguments, hold: hold, on: invocation.device))
        try invocation.show(done, or: [])
    }

    static let keys = Command("keys", summary: "List the names of a remote's keys", examples: ["keys"]) { invocation in
        try invocation.show(Hub.keyNames, or: Hub.keyNames)
    }
}
