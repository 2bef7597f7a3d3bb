import HearthBase
import HearthNet
import Hub
import HubCore

extension API {
    static let shortcuts: [any AnyOperation] = [makeShortcut, runShortcut]

    struct ShortcutWish: Message {
        let action: ShortcutAction.Kind
        /// Not for `pause-all`.
        let device: String?
        /// A key's name, or the id or name of an app or a favourite.
        let value: String?
    }

    /// A request for the Shortcuts app to make. This is the only time that its token is told.
    struct Shortcut: Message {
        /// The token's id.
        let id: String
        /// What it does, in words.
        let name: String
        /// Where to `POST`, with `Authorization: Bearer` and the token.
        let url: String
        let token: String
    }

    static let makeShortcut = Operation<ShortcutWish, Shortcut>(
        "POST /shortcuts", "Make a token that can do one thing alone, and tell the request that does it"
    ) { input, call in
        let (action, name) = try await ShortcutAction.checked(
            input.action, device: input.device, value: input.value, in: call.hub)
        let url = try call.lastingOrigin() + Route.root + runShortcut.route.path
        let issued = try call.pairing.issueToken(named: String(name.prefix(100)), only: action)
        call.hub.core.events.send(.tokensChanged)
        return Shortcut(id: issued.id, name: issued.name, url: url, token: issued.token)
    }

    static let runShortcut = Operation<Nothing, Nothing>(
        "POST /shortcut", "Do the one thing that the token was made for", access: .shortcut
    ) { _, call in
        guard let action = call.token.flatMap(call.pairing.action) else {
            throw Failure(.forbidden, "This token is not a shortcut's.", hint: "Make one in Settings, under Shortcuts.")
        }
        try await action.perform(in: call.hub)
        return Nothing()
    }
}

extension Call {
    /// The hub by plain HTTP, which needs no trust on a watch. A name by which the caller has reached it is kept, since
    /// that outlasts a change of address.
    fileprivate func lastingOrigin() throws -> String {
        let host = request?.headers.hostName
        guard let host, request?.local.address.isLoopback == false else { return try pairing.origin(at: hubAddress) }
        return try pairing.origin(host: host)
    }
}
