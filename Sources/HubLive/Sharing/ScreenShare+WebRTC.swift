import HearthBase
import HearthNet
import Realtime

extension ScreenShare {
    /// Puts a request before the owner.
    package func requestAdmission(name: String, from address: IPv4Address) throws -> ScreenAdmission {
        let key = GuestList.Key(address: address, secret: [UInt8].random(count: 16).hex)
        try audience.update { try $0.ask(key, name: name, code: nil, transport: .webrtc, now: .now) }
        return try admission(token: key.secret, from: address)
    }

    package func admission(token: String, from address: IPv4Address) throws -> ScreenAdmission {
        let viewer = try audience.update { try $0.check(try Self.key(token, address), now: .now) }
        return ScreenAdmission(token: token, code: viewer.code, state: viewer.state, screen: options.name)
    }

    /// Answers an approved viewer's offer. One without a token is let in only where everyone is.
    package func answer(offer: String, token: String?, to request: HTTPRequest) throws -> (
        answer: String, token: String
    ) {
        let address = request.remote.address
        guard token != nil || audience.update({ $0.letsInUnasked(address) }) else {
            throw Failure(
                .unpaired, "The screen's owner approves each viewer.", hint: "Ask with POST /admission first.")
        }
        let key = try Self.key(token ?? requestAdmission(name: "WHEP player", from: address).token, address)
        let seat = try takeSeat(for: key)
        do {
            let sender = try WebRTCSender(
                offer: offer, address: network.mediaAddress(for: request), video: true, audio: hasSound)
            sessions.spawn {
                defer { self.release(seat, of: key) }
                try await self.serve(sender, of: key, in: seat)
            }
            return (sender.answer, key.secret)
        } catch {
            release(seat, of: key)
            throw error
        }
    }

    /// Ends a viewer's stream at its own wish. It stays approved.
    package func hangUp(token: String, from address: IPv4Address) throws {
        let key = try Self.key(token, address)
        try audience.update { list in
            _ = try list.check(key, now: .now)
            list.guests[key]?.seat?.succeed(())
        }
    }

    private func serve(_ sender: WebRTCSender, of key: GuestList.Key, in seat: Promise<Void>) async throws {
        defer { sender.close() }
        try await race(
            { try await seat.value },
            {
                guard await sender.events.contains(.connected) else { return }
                try await self.feed(WebRTCSink(sender), of: key, in: seat) { subscription in
                    for await _ in sender.events { subscription.requestKeyframe() }
                }
            })
    }

    /// A token's length keeps it apart from a code that a viewer invents and sends in the clear.
    private static func key(_ token: String, _ address: IPv4Address) throws -> GuestList.Key {
        guard token.utf8.count == 32 else { throw Failure(.unpaired, "That is no token of this screen's.") }
        return GuestList.Key(address: address, secret: token)
    }
}

extension Network {
    /// Where to send media from for a request. Some browsers refuse a loopback candidate, even on this machine.
    func mediaAddress(for request: HTTPRequest) -> IPv4Address {
        request.local.address.isLoopback ? lan.first?.address ?? .loopback : request.local.address
    }
}
