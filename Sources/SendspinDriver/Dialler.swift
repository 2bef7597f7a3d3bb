import HearthBase
import HearthNet
import HubCore
import SendspinKit
import Synchronization

/// The hub as a leader: its lasting key, the keys from pairing, and the way to a player.
final class Dialler: Sendable {
    private static let connectingTime = Duration.seconds(2)

    private let core: Core
    private let made = Mutex<Leader?>(nil)
    private let looks = Mutex<[WebAddress: Promise<PlayerConnection>]>([:])

    init(_ core: Core) { self.core = core }

    func leader() throws -> Leader {
        if let leader = made.withLock({ $0 }) { return leader }
        let identity = try X25519Key(secret: core.settings.lastingSecret(for: "sendspin.leader"))
        let leader = Leader(name: core.options.name, identity: identity, clock: core.options.soundClock) {
            [credentials = core.devices.credentials] id in
            try credentials.secret(of: SendspinPlayer.facetID(ofKey: id)).flatMap { [UInt8](base64: $0) }
        }
        made.withLock { $0 = leader }
        return leader
    }

    /// Greets a player and lets it go. The older ones talk to one leader at a time, and wait long for one that has hung up
    /// in the middle. So all who ask meanwhile share one greeting, which is finished even if they give up.
    func look(at location: WebAddress) async throws -> PlayerConnection {
        let fresh = Promise<PlayerConnection>()
        let look = looks.withLock { looks in
            looks[location] = looks[location] ?? fresh
            return looks[location] ?? fresh
        }
        guard look === fresh else { return try await look.value }
        core.tasks.spawn { [self] in
            defer { looks.withLock { $0[location] = nil } }
            await despiteCancellation(within: Sendspin.greetingTime) {
                do {
                    let connection = try await self.dial(location)
                    await connection.letGo()
                    look.succeed(connection)
                } catch {
                    look.fail(error)
                }
            }
        }
        return try await look.value
    }

    func dial(_ location: WebAddress) async throws -> PlayerConnection {
        let endpoint = Endpoint(try await IPv4Address.resolve(location.host), port: location.port)
        let socket = try await WebSocket.connect(
            to: endpoint, path: location.pathAndQuery, limit: Sendspin.messageBytes, timeout: Self.connectingTime)
        return try await leader().greet(socket)
    }
}
