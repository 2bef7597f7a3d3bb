import HearthBase
import HearthNet
import MediaModel

/// What a player keeps from pairing.
package protocol PairedLeaders: Sendable {
    func key(of leaderID: String) throws -> [UInt8]?
    /// Saves a key, or forgets it for nil.
    func set(_ key: [UInt8]?, of leaderID: String) throws
}

/// Greets leaders as a player, whichever side dialled.
package struct Follower: Sendable {
    let identity: X25519Key
    let token: PairingToken
    let hello: ClientHello
    let suite: NoiseSuite
    let leaders: any PairedLeaders
    let clock: any SoundClock

    /// - Parameter tokenSecret: The key in its pairing token.
    package init(
        identity: X25519Key, tokenSecret: [UInt8], hello: ClientHello, suite: NoiseSuite = .chaChaPoly,
        leaders: any PairedLeaders, clock: any SoundClock
    ) {
        self.identity = identity
        token = PairingToken(playerKey: identity.publicKey, secret: tokenSecret)
        self.hello = hello
        self.suite = suite
        self.leaders = leaders
        self.clock = clock
    }

    /// Goes as far as its own hello.
    package func greet(_ socket: WebSocket) async throws -> LeaderConnection {
        try await withDeadline(Sendspin.greetingTime, waitingFor: "The leader") {
            let channel = Channel(socket, clock: clock)
            let opening = try Message(
                ClientInit(clientId: identity.publicKey.base64URL, version: Sendspin.version, suite: suite.rawValue))
            try await channel.send([.message(opening)])
            let answer = try await channel.receiveMessage()
            let leader: ServerInit = try answer.payload()
            guard leader.version == Sendspin.version else { throw Failure.malformed("another version") }
            let trust = try await self.answer(
                channel.receiveMessage().payload(), from: leader.serverId, prologue: opening.text + answer.text,
                on: channel)
            channel.isQuiet = false
            let name = try await channel.receiveMessage().payload(as: ServerHello.self).name
            try await channel.send(hello)
            return LeaderConnection(channel, follower: self, leaderID: leader.serverId, leaderName: name, trust: trust)
        }
    }

    /// Finishes a handshake with the key that it names or, lacking that, the one that everybody knows.
    func answer(_ first: Handshake, from leaderID: String, prologue: [UInt8], on channel: Channel) async throws
        -> PresharedKey.Category
    {
        var handshake = NoiseHandshake(
            suite, isLeader: false, own: identity, other: try [UInt8](key: leaderID), ephemeral: try X25519Key(),
            prologue: prologue)
        let named = try Message.decode(Handshake.KeyName.self, from: handshake.readFirst(first.bytes), as: "handshake")
        let paired = try leaders.key(of: leaderID).map { PresharedKey(.paired, bytes: $0) }
        let key = [paired, token.key].compactMap(\.self).first { $0.id == named.pskId } ?? .sentinel
        let (message, keys) = try handshake.writeSecond(Array("{}".utf8), presharedKey: key.bytes)
        try await channel.send(handshake: message, then: keys)
        return key.category
    }
}
