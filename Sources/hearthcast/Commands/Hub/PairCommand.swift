import FoundationEssentials
import Glibc
import HearthBase
import WebAPI

extension Command {
    static let pair = [invite, listTokens, revokeToken]

    private static let invite = Command(
        "pair", summary: "Let a phone, a browser or a script use the hub",
        options: [Option("token", "NAME", help: "Print a token for a script, instead of a link for a browser")],
        examples: ["pair", "pair --token shortcuts"]
    ) { invocation in
        if let name = invocation.value(of: "token") {
            let issued = try await invocation.call(API.issueToken, API.TokenName(name))
            return try invocation.show(issued, or: [issued.token])
        }
        if try await !invocation.hasHub() {
            Log.note("No hub is running. The link works once you start `hearthcast serve`.")
        }
        try invocation.show(await invocation.call(API.invite, Nothing()))
    }

    private static let listTokens = Command(
        "pair list", summary: "List the paired browsers and tokens", examples: ["pair list"]
    ) { invocation in
        let tokens = try await invocation.call(API.listTokens, Nothing())
        if tokens.isEmpty { Log.note("Nothing is paired yet. `hearthcast pair` lets a browser in.") }
        try invocation.show(
            tokens, or: table(tokens.map { [$0.id, $0.name, String($0.created.formatted(.iso8601).prefix(10))] }))
    }

    private static let revokeToken = Command(
        "pair revoke", "NAME_OR_ID", summary: "Shut out a browser or a token", examples: ["pair revoke shortcuts"]
    ) { invocation in
        let token = try await invocation.call(API.revokeToken, API.TokenName(invocation.arguments[0]))
        try invocation.show(token, or: ["\(token.name) can no longer use the hub."])
    }
}

extension Invocation {
    /// Draws a QR code, if a person is looking.
    func draw(qr rows: [String]) {
        guard !wantsJSON, isatty(STDOUT_FILENO) == 1 else { return }
        writeAll(QRCode(rows: rows).forTerminal + "\n", to: STDOUT_FILENO)
    }

    func show(_ invitation: Invitation) throws {
        draw(qr: invitation.qr)
        try show(
            invitation,
            or: [
                "To pair a phone or a browser, open \(invitation.link)",
                "or go to \(invitation.link.prefix { $0 != "#" }) and type \(invitation.code).",
                "That works once, within \(Int(Pairing.lifetime) / 60) minutes; `hearthcast pair` makes another.",
            ])
    }
}
