import HearthBase
import HearthNet
import Hub
import HubCore
import HubLive
import MediaModel

extension API {
    static let whipPath = "/whip"
    static let whip: [any AnyOperation] = [
        endpoint("POST", "Share a screen by WHIP, with the bearer token", takes: MIMEType.sdp, status: 201),
        endpoint("GET", "Show that this is a WHIP endpoint"), endpoint("OPTIONS", "Tell what the WHIP endpoint takes"),
        session("PATCH", "Add ICE candidates to a WHIP session, or restart ICE", takes: Signalling.fragmentType),
        session("DELETE", "Stop sharing a screen"), session("GET", "Show that a WHIP session goes on", status: 204),
        session("OPTIONS", "Tell what a WHIP session takes"),
    ]

    struct WHIPQuery: Message {
        enum Approval: String, Message, CaseIterable { case ask, all }

        /// What viewers call the screen. Left out, it is the token's name.
        var name: String?
        var approve: Approval?
    }

    struct OnSession: Message {
        /// The screen's device id.
        var session: String
    }

    private static func endpoint(_ method: String, _ summary: String, takes: String? = nil, status: Int = 200)
        -> RawOperation<WHIPQuery>
    {
        RawOperation(
            "\(method) \(whipPath)", summary, takes: takes, gives: method == "OPTIONS" ? nil : MIMEType.sdp,
            status: status,
            access: method == "OPTIONS" ? .open : .paired
        ) { input, call in
            guard let request = call.request else { return .notFound }
            return try Signalling.respond(toEndpoint: request) { offer in
                let browser = try call.browser()
                let network = call.hub.core.network
                return try call.hub.screens.received.receive(
                    offer: offer, name: input.name?.nonEmpty ?? browser.name, approvesAll: input.approve == .all,
                    from: browser
                ) { share, server in try await ShareServer(share, network: network).run(on: server) }
            }
        }
    }

    private static func session(_ method: String, _ summary: String, takes: String? = nil, status: Int = 200)
        -> RawOperation<OnSession>
    {
        RawOperation(
            "\(method) \(whipPath)/{session}", summary, takes: takes, gives: takes, status: status,
            access: method == "OPTIONS" ? .open : .paired
        ) { input, call in
            guard let request = call.request else { return .notFound }
            return try Signalling.respond(toSession: request) {
                try call.hub.screens.received.session(input.session, of: call.token ?? "")
            }
        }
    }
}
