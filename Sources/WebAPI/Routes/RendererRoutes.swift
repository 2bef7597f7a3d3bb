import HearthNet
import Hub
import HubLocal

extension API {
    static let renderer: [any AnyOperation] = [offerTab, reportTab, syncTab, playerPairing, unpairPlayer]

    struct OnTab: Message {
        var tab: String
    }

    package struct PairingRule: Message {
        package var required: Bool?

        package init(required: Bool?) { self.required = required }
    }

    static let offerTab = Feed<TabOffer, TabCommand>(
        "POST /tabs/{tab}", "Be a player for as long as this request lasts, and receive its commands"
    ) { offer, call, emit in
        try await call.hub.tabs.serve(
            offer, at: call.request?.remote.address ?? .loopback, isSecure: call.request?.isSecure == true, send: emit)
    }

    static let reportTab = Operation<TabReport, Nothing>("PUT /tabs/{tab}/state", "Say what a tab is playing") {
        report, call in
        try call.hub.tabs.hear(report)
        return Nothing()
    }

    static let syncTab = RawOperation<OnTab>(
        "GET /tabs/{tab}/sync", "Open the WebSocket on which a tab follows its group, by Sendspin in clear text",
        gives: "application/octet-stream"
    ) { input, call in
        guard let request = call.request else { return .notFound }
        return try call.hub.tabs.respond(to: request, syncing: input.tab)
    }

    package static let playerPairing = Operation<PairingRule, PlayerPairing>(
        "POST /player/pairing", "Show the token of the hub's own player, and set whether leaders must pair",
        access: .commandLine
    ) { input, call in
        if let required = input.required { try await call.hub.leaders.setRequiresPairing(required) }
        return try call.hub.leaders.pairing()
    }

    package static let unpairPlayer = Operation<Nothing, PlayerPairing>(
        "DELETE /player/pairing", "Forget the leaders of the hub's own player, and make a new token",
        access: .commandLine
    ) { _, call in
        try await call.hub.leaders.unpairAll()
        return try call.hub.leaders.pairing()
    }
}
