import HearthBase
import Synchronization

extension PlayerConnection {
    /// Pairs by the player's token while the connection is running, and then leaves it idle.
    ///
    /// - Parameter keep: Saves the lasting key. The player is told only once that has been done.
    package func pair(with token: PairingToken, keep: @escaping @Sendable ([UInt8]) throws -> Void) async throws {
        guard let noise, noise.playerKey == token.playerKey else {
            throw Failure(.invalid, "That token is another player's.")
        }
        let (messages, inbox) = AsyncStream<Message>.makeStream(bufferingPolicy: .bufferingNewest(16))
        try state.withLock { state in
            guard state.pairing == nil else { throw Failure(.conflict, "It is being paired already.") }
            state.pairing = inbox
        }
        defer { state.withLock { $0.pairing = nil } }
        do {
            try await withDeadline(Sendspin.greetingTime, waitingFor: "The player") {
                try await self.exchangeKeys(by: token, noise: noise, hearing: messages, keep: keep)
            }
        } catch {
            // The two sides may no longer agree on their keys.
            await close()
            throw error
        }
        state.withLock { state in
            state.trust = .paired
            state.isPlayback = nil
        }
        activate(isPlayback: false)
    }

    private func exchangeKeys(
        by token: PairingToken, noise: Noise, hearing messages: AsyncStream<Message>,
        keep: ([UInt8]) throws -> Void
    ) async throws {
        var inbox = messages.makeAsyncIterator()
        func next(_ type: String) async throws -> Message {
            while let message = await inbox.next() {
                if message.type == type { return message }
                if message.type == PairAbort.type { throw Failure(.refused, "It gave up the pairing.") }
            }
            throw Failure(
                .refused, "It did not take the token.", hint: "It may have made a new one: copy that from the player.")
        }
        func changeKeys(to key: PresharedKey) async throws {
            _ = try await leader.begin(noise, with: key, prologue: channel.hash ?? [], on: channel) { handshake in
                state.withLock { $0.keyChange = (handshake, key) }
            }
            _ = try await next(Handshake.type)
            guard dialect == .earlyNoise else { return }
            try await channel.send(ServerHello(name: leader.name))
            _ = try await next(ClientHello.type)
        }

        try await changeKeys(to: token.key)
        var activation = Activation(activities: [Activation.pairing], activeRoles: [])
        activation.pairing = Activation.Pairing(method: Activation.byToken)
        if dialect == .earlyNoise { activation.selectedPairMethod = Activation.byToken }
        try await channel.send(activation)
        let lasting = try await [UInt8](key: next(PairOffer.type).payload(as: PairOffer.self).longTermPsk)
        try keep(lasting)
        try await channel.send(PairAcceptance())
        try await changeKeys(to: PresharedKey(.paired, bytes: lasting))
    }

    /// The task that receives does this, since the very next message is under the new keys.
    func finishKeyChange(_ message: Message) throws {
        guard let (handshake, key) = state.withLock({ $0.keyChange.take() }) else {
            throw Failure.malformed("a handshake unasked")
        }
        channel.use(try handshake.readSecond(message.payload(as: Handshake.self).bytes, presharedKey: key.bytes))
        channel.isQuiet = false
        state.withLock(\.pairing)?.yield(message)
    }
}
