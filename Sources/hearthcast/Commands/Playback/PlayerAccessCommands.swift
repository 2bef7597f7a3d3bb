import HubLocal
import WebAPI

extension Command {
    static let playerAccess = [playerPairing, unpairPlayer]

    private static let playerPairing = Command(
        "player", "[paired|open]",
        summary: "Show this machine's Sendspin token; have it follow only paired leaders, or any",
        examples: ["player", "player paired"]
    ) { invocation in
        let rule = API.PairingRule(required: invocation.arguments.first.map { $0 == "paired" })
        let pairing = try await invocation.call(API.playerPairing, rule)
        try invocation.show(pairing, or: pairing.lines)
    }

    private static let unpairPlayer = Command(
        "player unpair", summary: "Forget the leaders that have paired with this machine, and make a new token",
        examples: ["player unpair"]
    ) { invocation in
        let pairing = try await invocation.call(API.unpairPlayer, Nothing())
        try invocation.show(pairing, or: pairing.lines)
    }
}

extension PlayerPairing {
    fileprivate var lines: [String] {
        [
            required ? "It follows only leaders that have paired." : "It follows any Sendspin leader on the network.",
            "Leaders paired: \(leaders)", "Token: \(token)",
        ]
    }
}
