import HearthNet
import Hub
import HubLocal

extension API {
    static let renderer: [any AnyOperation] = [offerTab, reportTab]

    static let offerTab = Feed<TabOffer, TabCommand>(
        "POST /tabs/{tab}", "Be a player for as long as this request lasts, and receive its commands"
    ) { offer, call, emit in
        try await call.hub.tabs.serve(offer, at: call.request?.remote.address ?? .loopback, send: emit)
    }

    static let reportTab = Operation<TabReport, Nothing>("PUT /tabs/{tab}/state", "Say what a tab is playing") {
        report, call in
        try call.hub.tabs.hear(report)
        return Nothing()
    }
}
