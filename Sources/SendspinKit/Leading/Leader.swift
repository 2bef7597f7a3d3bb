import HearthBase
import HearthNet
import MediaModel

/// Greets players as their leader, whichever side dialled.
package struct Leader: Sendable {
    package let name: String
    let identity: X25519Key
    let clock: any SoundClock
    /// The key from pairing with a player, by its id.
    let pairedKey: @Sendable (String) throws -> [UInt8]?

    package init(
        name: String, identity: X25519Key, clock: any SoundClock,
        pairedKey: @escaping @Sendable (_ playerID: String) throws -> [UInt8]?
    ) {
        self.name = name
        self.identity = identity
        self.clock = clock
        self.pairedKey = pairedKey
    }

    /// Goes as far as the player's hello, which takes it from no other leader. A failure closes the socket.
    package func greet(_ socket: WebSocket) async throws -> PlayerConnection {
        do {
            return try await withDeadline(Sendspin.greetingTime, waitingFor: "The player") {
                let channel = Channel(socket, clock: clock)
                let first = try await channel.receiveMessage()
                return first.type == ClientHello.type
                    ? try greetInClearText(first, on: channel) : try await greetWithNoise(first, on: channel)
            }
        } catch {
            await socket.close()
            throw error
        }
    }

    private func greetInClearText(_ message: Message, on channel: Channel) throws -> PlayerConnection {
        let hello: ClientHello = try message.payload()
        guard hello.version == Sendspin.version, let id = hello.clientId, (1...200).contains(id.utf8.count) else {
            throw Failure.malformed("a hello without an id, or of another version")
        }
        channel.dialect = .clearText
        return PlayerConnection(channel, leader: self, playerID: id, hello: hello, noise: nil, trust: .none)
    }

    private func greetWithNoise(_ first: Message, on channel: Channel) async throws -> PlayerConnection {
        func refuse(_ reason: String) async throws -> Failure {
            try await channel.send(ServerError(reason: reason))
            return Failure.malformed("a greeting that the hub cannot take (\(reason))")
        }
        // Whatever is wrong with it, the answer is the same.
        guard let opening: ClientInit = try? first.payload(), let key = try? [UInt8](key: opening.clientId) else {
            throw try await refuse("malformed")
        }
        guard opening.version == Sendspin.version else { throw try await refuse("unsupported_version") }
        guard let suite = NoiseSuite(rawValue: opening.suite) else { throw try await refuse("unsupported_suite") }

        let answer = try Message(ServerInit(serverId: identity.publicKey.base64URL, version: Sendspin.version))
        try await channel.send([.message(answer)])
        let paired = try pairedKey(opening.clientId).map { PresharedKey(.paired, bytes: $0) }
        let noise = PlayerConnection.Noise(suite: suite, playerKey: key)
        let handshake = try await begin(
            noise, with: paired ?? .sentinel, prologue: first.text + answer.text, on: channel)
        let reply = try await channel.receiveMessage().payload(as: Handshake.self).bytes
        // A player that no longer has the key answers with the one that everybody knows.
        let pairedKeys = paired.flatMap { try? handshake.readSecond(reply, presharedKey: $0.bytes) }
        channel.use(try pairedKeys ?? handshake.readSecond(reply, presharedKey: PresharedKey.sentinel.bytes))
        channel.isQuiet = false

        try await channel.send(ServerHello(name: name))
        let hello: ClientHello = try await channel.receiveMessage().payload()
        if hello.trustLevel != nil || hello.player?.supportedCommands != nil { channel.dialect = .earlyNoise }
        let trust: PlayerConnection.Trust = pairedKeys != nil ? .paired : paired != nil ? .lost : .none
        return PlayerConnection(
            channel, leader: self, playerID: opening.clientId, hello: hello, noise: noise, trust: trust)
    }

    /// Sends the first message of a handshake.
    func begin(
        _ noise: PlayerConnection.Noise, with key: PresharedKey, prologue: [UInt8], on channel: Channel,
        beforeSending: (NoiseHandshake) -> Void = { _ in }
    ) async throws -> NoiseHandshake {
        var handshake = NoiseHandshake(
            noise.suite, isLeader: true, own: identity, other: noise.playerKey, ephemeral: try X25519Key(),
            prologue: prologue)
        let keyName = #"{"psk_id":"\#(key.id)","psk_category":"\#(key.category.rawValue)"}"#
        let message = try handshake.writeFirst(Array(keyName.utf8))
        beforeSending(handshake)
        try await channel.send(handshake: message)
        return handshake
    }
}
