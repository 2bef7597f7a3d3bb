import HearthBase
import HearthNet
import Hub
import HubCore
import HubLocal
import HubTestSupport
import MediaModel
import SendspinKit
import Synchronization
import TestSupport
import Testing

@testable import SendspinHosting

/// A leader that dials the hub's own player.
private final class Caller: Sendable {
    private let identity: X25519Key
    private let key = Mutex<[UInt8]?>(nil)

    init() throws { identity = try X25519Key() }

    /// `end` gives the reason for which it was sent away.
    func dial(isPlayback: Bool?) async throws -> (connection: PlayerConnection, end: Promise<Goodbye.Reason?>) {
        let player = Endpoint(try NetworkInterface.sealed.address, port: Sendspin.playerPort)
        let socket = try await firstFound("the player answers") {
            try? await WebSocket.connect(to: player, path: Sendspin.path, timeout: .seconds(30))
        }
        let leader = Leader(name: "Caller", identity: identity, clock: MonotonicClock()) { _ in self.key.withLock { $0 }
        }
        let connection = try await leader.greet(socket)
        isPlayback.map(connection.activate)
        let end = Promise<Goodbye.Reason?>()
        Task {
            do { try await connection.run { _ in } } catch { end.succeed((error as? PlayerConnection.Parting)?.reason) }
        }
        after(.seconds(30)) { end.fail(Failure(.timeout, "It was never sent away.")) }
        return (connection, end)
    }

    func pair(on connection: PlayerConnection, token: String) async throws {
        try await connection.pair(with: PairingToken(parsing: token)) { key in self.key.withLock { $0 = key } }
    }
}

extension PlayerConnection {
    fileprivate func waitUntilFollowed() async throws {
        try await eventually("the player follows") { standing.isAvailable == true }
    }
}

@Suite(.sealedNetwork) struct HostTests {
    @Test func itKeepsTheLeaderThatWantsMostAndOfTwoIdleOnesTheLastThatPlayed() async throws {
        try await withHub(drivers: [], hasPlayer: true) { _ in
            let (ann, bob) = try (Caller(), Caller())
            let idle = try await ann.dial(isPlayback: false)
            try await idle.connection.waitUntilFollowed()
            #expect(try await bob.dial(isPlayback: false).end.value == .concurrentAttempt)

            let playing = try await bob.dial(isPlayback: true)
            #expect(try await idle.end.value == .anotherLeader)
            try await playing.connection.waitUntilFollowed()
            #expect(try await ann.dial(isPlayback: false).end.value == .concurrentAttempt)
            await playing.connection.close()

            let back = try await firstFound("the other is let in") { () -> Promise<Goodbye.Reason?>? in
                let (connection, end) = try await ann.dial(isPlayback: false)
                try await race({ _ = try await end.value }, { try await connection.waitUntilFollowed() })
                return connection.standing.isAvailable == true ? end : nil
            }
            let last = try await bob.dial(isPlayback: false)
            #expect(try await back.value == .anotherLeader)
            try await last.connection.waitUntilFollowed()
        }
    }

    @Test func itsOwnerCanRequirePairingAndTakeEveryPairingBack() async throws {
        try await withHub(drivers: [], hasPlayer: true) { hub in
            let caller = try Caller()
            let open = try await caller.dial(isPlayback: true)
            try await open.connection.waitUntilFollowed()
            try await hub.leaders.setRequiresPairing(true)
            #expect(try await open.end.value == .pairingRequired)

            let (connection, end) = try await caller.dial(isPlayback: nil)
            #expect(connection.needsPairing)
            let token = try hub.leaders.pairing().token
            try await caller.pair(on: connection, token: token)
            try await connection.waitUntilFollowed()
            #expect(try hub.leaders.pairing().leaders == 1)

            try await hub.leaders.unpairAll()
            #expect(try await end.value == .unpaired)
            let again = try await caller.dial(isPlayback: nil).connection
            #expect(again.trust == .lost)
            await #expect(throws: Failure.self) { try await caller.pair(on: again, token: token) }
            #expect(try hub.leaders.pairing().leaders == 0)
        }
    }

    @Test func aLeadersVolumeIsToldBackAsItWasSet() async throws {
        try await withHub(drivers: [], hasPlayer: true) { _ in
            let connection = try await Caller().dial(isPlayback: false).connection
            try await connection.waitUntilFollowed()
            for level in [97, 50, 3, 1, 0, 100] {
                connection.setVolume(level)
                try await eventually("it is at \(level)") { connection.standing.volume == level }
            }
        }
    }

    @Test func savedLeadersKeepTheirText() throws {
        let text = #"{"leaders":[{"id":"a","key":"AQI="}],"requiresPairing":true}"#
        let saved = SavedLeaders(leaders: [.init(id: "a", key: "AQI=")], requiresPairing: true)
        #expect(try JSON.decode(from: text.utf8) == saved)
        #expect(try JSON.text(saved) == text)
    }
}
