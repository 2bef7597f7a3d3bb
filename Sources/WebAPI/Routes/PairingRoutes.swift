import HearthBase
import HearthNet
import Hub
import HubCore

extension API {
    static let pairing: [any AnyOperation] = [pair, invite, issueToken, listTokens, revokeToken]

    struct PairingRequest: Message {
        /// The short code, or the secret from the link.
        let code: String
        /// What to call this browser in the list of those paired.
        let name: String?
    }

    package struct TokenName: Message {
        package var token: String

        package init(_ token: String) { self.token = token }
    }

    static let pair = RawOperation<PairingRequest>(
        "POST /pair", "Trade a pairing code for a token", gives: "application/json", access: .open
    ) { input, call in
        guard let request = call.request else { return .notFound }
        let issued = try call.pairing.redeem(input.code, name: input.name ?? "A browser", from: request.remote.address)
        var response = HTTPResponse.json(try JSON.encode(issued))
        // Pictures and event streams cannot carry a header of the page's choosing.
        response.headers["Set-Cookie"] = Gate.cookie(holding: issued.token, for: request)
        call.hub.core.events.send(.tokensChanged)
        return response
    }

    package static let invite = Operation<Nothing, Invitation>(
        "POST /invitations", "Make a link and a code for pairing another browser"
    ) { _, call in
        try call.pairing.invite(at: call.hubAddress)
    }

    package static let issueToken = Operation<TokenName, IssuedToken>(
        "POST /tokens", "Make a token for a script"
    ) { input, call in
        defer { call.hub.core.events.send(.tokensChanged) }
        return try call.pairing.issueToken(named: input.token)
    }

    package static let listTokens = Operation<Nothing, [PairedToken]>(
        "GET /tokens", "List the paired browsers and tokens"
    ) { _, call in
        try call.pairing.tokens(current: call.token)
    }

    package static let revokeToken = Operation<TokenName, PairedToken>(
        "DELETE /tokens/{token}", "Revoke a token by id or name"
    ) { input, call in
        defer { call.hub.core.events.send(.tokensChanged) }
        return try call.pairing.revoke(input.token)
    }
}
