import FoundationEssentials
import HearthBase
import HearthNet
import HearthStore
import HubCore
import Synchronization

/// A way in for one browser, once, for a few minutes.
package struct Invitation: Message {
    package let link: String
    /// To type where the link cannot be opened.
    package let code: String
    package let expires: Date
    /// The link as a QR code: a row a string, `1` for dark.
    package let qr: [String]
}

/// A new token. This is the only time that its secret is told.
package struct IssuedToken: Message {
    package let id: String
    package let name: String
    package let token: String
}

package struct PairedToken: Message {
    package let id: String
    package let name: String
    package let created: Date
    /// Whether it is the one that asked.
    package let isCurrent: Bool
    /// For a shortcut's token: all that it can do.
    package let only: ShortcutAction?
}

/// Who may use the API. Codes and tokens are saved only as hashes.
package final class Pairing: Sendable {
    package static let lifetime: TimeInterval = 600
    private static let mostTokens = 1_000
    private static let portKey = "web.port"
    private static let schema = Schema(
        component: "pairing",
        migrations: [
            "create": """
            CREATE TABLE invitation (code TEXT NOT NULL, secret TEXT NOT NULL, created INTEGER NOT NULL);
            CREATE TABLE token (id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, name TEXT NOT NULL, created INTEGER NOT NULL);
            """,
            "shortcuts": "ALTER TABLE token ADD COLUMN action TEXT",
        ])

    /// The id of each token as it is revoked, so that its open streams can end.
    let revocations = Broadcast<String>()
    private let store: Store
    private let settings: Settings
    private let now: @Sendable () -> Date
    private let guesses = Mutex(GuessLimiter())
    private let start = ContinuousClock.now
    /// Token ids by hash, so that the server's thread never waits for the disk. Only the hub changes them while it runs.
    private let known: Mutex<[String: String]>
    /// Those of the shortcuts' tokens, by their ids.
    private let actions: Mutex<[String: ShortcutAction]>

    init(_ core: Core, now: @escaping @Sendable () -> Date = { Date() }) throws {
        store = core.store
        settings = core.settings
        self.now = now
        try store.migrate(Self.schema)
        let pairs = try store.read { try $0.rows("SELECT hash, id FROM token") { ($0.text(0), $0.text(1)) } }
        known = Mutex(Dictionary(pairs) { $1 })
        let shortcuts = try store.read { database in
            try database.rows("SELECT id, action FROM token WHERE action IS NOT NULL") {
                ($0.text(0), try JSON.decode(ShortcutAction.self, from: $0.text(1).utf8))
            }
        }
        actions = Mutex(Dictionary(shortcuts) { $1 })
    }

    /// Notes the web app's port, for links made while no hub runs too.
    func serve(on port: UInt16) {
        attempt("Saving the web port") { try settings.set(String(port), for: Self.portKey) }
    }

    /// Where the web app is served by plain HTTP, which every browser can open.
    func origin(at address: IPv4Address?) throws -> String { try origin(host: "\(address ?? .loopback)") }

    func origin(host: String) throws -> String {
        "http://\(host):\(try settings.value(for: Self.portKey) ?? String(WebServer.usualPort))"
    }

    func invite(at address: IPv4Address?) throws -> Invitation {
        let code = (0..<8).map { _ in String(Int.random(in: 0...9)) }.joined()
        let secret = [UInt8].random(count: 16).hex
        try store.write { database in
            // Only the newest few stay valid, since each one more would make guessing easier.
            try database.run(
                "DELETE FROM invitation WHERE rowid NOT IN (SELECT rowid FROM invitation ORDER BY rowid DESC LIMIT 7)")
            try database.run("INSERT INTO invitation VALUES (?, ?, ?)", Self.hash(code), Self.hash(secret), seconds)
        }
        let link = try origin(at: address) + "/#pair=\(secret)"
        return Invitation(
            link: link, code: "\(code.prefix(4)) \(code.suffix(4))", expires: now() + Self.lifetime,
            qr: QRCode(link).rows)
    }

    func redeem(_ code: String, name: String, from address: IPv4Address) throws -> IssuedToken {
        let issued = try Self.makeToken(named: name.trimmed.line() ?? "A browser")
        try guesses.withLock { guesses in
            let elapsed = start.duration(to: .now)
            try guesses.check(address, at: elapsed)
            let hash = Self.hash(code.filter { $0.isLetter || $0.isNumber })
            // One from the future is refused too: setting the clock back must not revive old codes for long.
            let isRight = try store.write { database in
                let sql = "DELETE FROM invitation WHERE ? IN (code, secret) AND abs(created - ?) <= ?"
                guard try database.run(sql, hash, seconds, Int(Self.lifetime)) > 0 else { return false }
                try save(issued, in: database)
                return true
            }
            guard !isRight else { return }
            guesses.missed(by: address, at: elapsed)
            throw Failure(.unpaired, "That code is wrong, used or expired.", hint: "`hearthcast pair` makes a new one.")
        }
        known.withLock { $0[Self.hash(issued.token)] = issued.id }
        return issued
    }

    func issueToken(named name: String, only action: ShortcutAction? = nil) throws -> IssuedToken {
        let issued = try Self.makeToken(named: name)
        try store.write { try save(issued, only: action, in: $0) }
        // First, so that it is never known without its limit.
        actions.withLock { $0[issued.id] = action }
        known.withLock { $0[Self.hash(issued.token)] = issued.id }
        return issued
    }

    private static func makeToken(named name: String) throws -> IssuedToken {
        IssuedToken(
            id: [UInt8].random(count: 4).hex, name: try name.asName(of: "token"), token: [UInt8].random(count: 32).hex)
    }

    private func save(_ issued: IssuedToken, only action: ShortcutAction? = nil, in database: Database) throws {
        guard try database.row("SELECT count(*) FROM token", decode: { $0.int(0) }) ?? 0 < Self.mostTokens else {
            throw Failure(.limit, "At most \(Self.mostTokens) browsers and tokens are kept.", hint: "Revoke one first.")
        }
        try database.run(
            "INSERT INTO token VALUES (?, ?, ?, ?, ?)", issued.id, Self.hash(issued.token), issued.name, seconds,
            try action.map(JSON.text))
    }

    /// The id of a valid token.
    func identify(_ token: String) -> String? { known.withLock { $0[Self.hash(token)] } }

    /// All that the token with this id can do, or nil if it can do everything. It stays known after a revocation, so
    /// that a request which is under way gains nothing by that.
    func action(of id: String) -> ShortcutAction? { actions.withLock { $0[id] } }

    func tokens(current: String? = nil) throws -> [PairedToken] {
        try store.read { database in
            try database.rows("SELECT id, name, created FROM token ORDER BY rowid") { row in
                PairedToken(
                    id: row.text(0), name: row.text(1), created: Date(timeIntervalSince1970: Double(row.int(2))),
                    isCurrent: row.text(0) == current, only: action(of: row.text(0)))
            }
        }
    }

    func revoke(_ idOrName: String) throws -> PairedToken {
        let matches = try tokens().filter { $0.id == idOrName || $0.name.lowercased() == idOrName.lowercased() }
        guard let token = matches.first, matches.count == 1 else {
            let problem = matches.isEmpty ? "No token is called" : "Several tokens are called"
            throw Failure(
                matches.isEmpty ? .notFound : .conflict, "\(problem) \"\(idOrName)\".",
                hint: "`hearthcast pair list` shows their ids.")
        }
        try store.write { try $0.run("DELETE FROM token WHERE id = ?", token.id) }
        known.withLock { $0 = $0.filter { $0.value != token.id } }
        revocations.send(token.id)
        return token
    }

    private var seconds: Int { Int(clamping: now().timeIntervalSince1970) }
    private static func hash(_ secret: String) -> String { Digest.sha256(secret.utf8).hex }
}
