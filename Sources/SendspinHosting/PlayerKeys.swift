import HearthBase
import HubCore
import SendspinKit
import Synchronization

/// The leaders that have paired with this machine's player, the latest last. It is frozen: a member is never renamed or
/// removed, and a new one is optional.
struct SavedLeaders: Codable, Equatable {
    struct Leader: Codable, Equatable {
        let id: String
        /// In base64.
        let key: String
    }

    var leaders: [Leader] = []
    var requiresPairing = false
}

/// What this machine's player keeps of Sendspin.
final class PlayerKeys: PairedLeaders {
    private static let leadersKey = "sendspin.leaders"
    private static let tokenKey = "sendspin.token"
    private static let delayKey = "sendspin.delay"
    private static let mostLeaders = 32

    private let settings: Settings
    private let editing = Mutex(())

    init(_ settings: Settings) { self.settings = settings }

    func identity() throws -> X25519Key { try X25519Key(secret: settings.lastingSecret(for: "sendspin.player")) }

    func tokenSecret() throws -> [UInt8] { try settings.lastingSecret(for: Self.tokenKey) }

    func token() throws -> PairingToken { try PairingToken(playerKey: identity().publicKey, secret: tokenSecret()) }

    func saved() throws -> SavedLeaders { try settings.json(for: Self.leadersKey) ?? SavedLeaders() }

    func key(of leaderID: String) throws -> [UInt8]? {
        try saved().leaders.first { $0.id == leaderID }.flatMap { [UInt8](base64: $0.key) }
    }

    func set(_ key: [UInt8]?, of leaderID: String) throws {
        try edit { saved in
            saved.leaders.removeAll { $0.id == leaderID }
            if let key { saved.leaders.append(SavedLeaders.Leader(id: leaderID, key: key.base64)) }
            saved.leaders = saved.leaders.suffix(Self.mostLeaders)
        }
    }

    func setRequiresPairing(_ isRequired: Bool) throws { try edit { $0.requiresPairing = isRequired } }

    func unpairAll() throws {
        try settings.set(nil, for: Self.tokenKey)
        try edit { $0.leaders = [] }
    }

    /// In milliseconds: how much earlier than it is told it plays, as a leader has set it.
    func outputDelay() throws -> Int { try settings.value(for: Self.delayKey).flatMap { Int($0) } ?? 0 }

    func setOutputDelay(_ milliseconds: Int) throws { try settings.set(String(milliseconds), for: Self.delayKey) }

    private func edit(_ change: (inout SavedLeaders) -> Void) throws {
        try editing.withLock { _ in
            var saved = try saved()
            change(&saved)
            try settings.setJSON(saved, for: Self.leadersKey)
        }
    }
}
