import HearthBase
import HearthNet
import HubCore
import HubLocal
import MediaModel
import SendspinKit
import Synchronization

/// This machine's player as a Sendspin player. It is announced, is dialled, and follows one leader at a time.
package final class SendspinHost: LeaderAccess {
    private struct State {
        var current: Visit?
        /// Of two leaders that are both idle, the one that last played is kept.
        var lastPlayed: String?
    }

    /// The best first. Its card's own rate is asked for once a leader has come.
    static let formats = [48_000, 44_100, 96_000, 88_200, 192_000, 176_400].flatMap { rate in
        [(SoundFormat.Codec.flac, 24), (.flac, 16), (.pcm, 24), (.pcm, 16)].compactMap { codec, bits in
            SoundFormat(codec, rate: rate, channels: 2, bits: bits)
        }
    }

    private let core: Core
    private let keys: PlayerKeys
    private let state = Mutex(State())
    private let admissions = AsyncLock()

    package init(_ core: Core, player: LocalPlayer) {
        self.core = core
        keys = PlayerKeys(core.settings)
        player.admitGuests(through: "Sendspin's port for leaders") { [self] in try await offer($0) }
    }

    package func pairing() throws -> PlayerPairing {
        let saved = try keys.saved()
        return PlayerPairing(
            required: saved.requiresPairing, token: try keys.token().description, leaders: saved.leaders.count)
    }

    package func setRequiresPairing(_ isRequired: Bool) async throws {
        guard try keys.saved().requiresPairing != isRequired else { return }
        try keys.setRequiresPairing(isRequired)
        // A leader knows only what it was told when it came.
        guard let leader = state.withLock(\.current)?.connection, !leader.isPaired else { return }
        await leader.hangUp(isRequired ? .pairingRequired : .restart)
    }

    package func unpairAll() async throws {
        try keys.unpairAll()
        if let leader = state.withLock(\.current)?.connection {
            await leader.hangUp(leader.isPaired ? .unpaired : .restart)
        }
    }

    private func offer(_ player: GuestPlayer) async throws {
        let port = try SendspinPort(preferring: Sendspin.playerPort, network: core.network)
        try await port.run(as: Sendspin.playerService, named: core.options.name, announcedBy: core.mdns) {
            try await self.receive($0, for: player)
        }
    }

    private func receive(_ socket: WebSocket, for player: GuestPlayer) async throws {
        let (terms, token) = try (keys.saved().requiresPairing, keys.tokenSecret())
        let device = ClientHello.DeviceInfo(productName: Product.name, softwareVersion: Product.version)
        let hello = ClientHello(
            name: core.options.name, device: device, formats: Self.formats, capacity: GuestPlayer.capacity,
            takesUnpaired: !terms)
        let follower = try Follower(
            identity: keys.identity(), tokenSecret: token, hello: hello, leaders: keys, clock: MonotonicClock())
        let connection = try await follower.greet(socket)
        let visit = Visit(connection, activity: try await connection.firstActivity(), player: player, keys: keys)
        guard try await admit(visit) else { return await connection.hangUp(.concurrentAttempt) }
        defer {
            state.withLock { state in
                if visit.hasPlayed { state.lastPlayed = connection.leaderID }
                if state.current === visit { state.current = nil }
            }
            visit.ended.succeed(())
        }
        // Its owner may have changed its terms while this leader was being greeted.
        guard try (keys.saved().requiresPairing, keys.tokenSecret()) == (terms, token) else {
            return await connection.hangUp(.restart)
        }
        await attempt("Following \(connection.leaderName.printable)", visit.run)
        // A leader dials again after this reason, as it should once the hub is back.
        if Task.isCancelled { await connection.hangUp(.restart) }
    }

    /// Makes a newcomer the leader if it wants as much as the one that is there, and sends that one away.
    private func admit(_ visit: Visit) async throws -> Bool {
        try await admissions.withLock {
            let (current, lastPlayed) = state.withLock { ($0.current, $0.lastPlayed) }
            if let current {
                let newcomer = visit.connection.leaderID
                let isSameLeader = newcomer == current.connection.leaderID
                let areBothIdle = visit.activity == .idle && current.activity == .idle
                let isPreferred = newcomer == lastPlayed && !current.hasPlayed
                guard isSameLeader || (areBothIdle ? isPreferred : visit.activity >= current.activity) else {
                    return false
                }
                await current.connection.hangUp(.anotherLeader)
                try await current.ended.value
            }
            state.withLock { $0.current = visit }
            return true
        }
    }
}
