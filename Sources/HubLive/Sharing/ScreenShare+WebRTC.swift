import HearthBase
import HearthNet
import Realtime
import Synchronization

extension ScreenShare {
    /// Puts a request before the owner.
    package func requestAdmission(name: String, from address: IPv4Address) throws -> ScreenAdmission {
        let key = GuestList.Key(address: address)
        try audience.update { try $0.ask(key, name: name, code: nil, transport: .webrtc, now: .now) }
        return try admission(token: key.secret, from: address)
    }

    package func admission(token: String, from address: IPv4Address) throws -> ScreenAdmission {
        let viewer = try audience.update { try $0.check(try Self.key(token, address), now: .now) }
        return ScreenAdmission(token: token, code: viewer.code, state: viewer.state, screen: options.name)
    }

    /// Answers an approved viewer's offer. One without a token is let in only where everyone is.
    package func answer(_ offer: ViewingOffer, token: String?, to request: HTTPRequest) throws -> MediaSession {
        let address = request.remote.address
        guard token != nil || audience.update({ $0.letsInUnasked(address) }) else {
            throw Failure(
                .unpaired, "The screen's owner approves each viewer.", hint: "Ask with POST /admission first.")
        }
        let key = try Self.key(token ?? requestAdmission(name: "WHEP player", from: address).token, address)
        return MediaSession(id: key.secret, connection: try answer(offer, of: key, to: request))
    }

    /// A viewer's open connection. Ending it leaves the viewer approved.
    package func session(_ id: String, from address: IPv4Address) throws -> MediaSession {
        guard let sender = senders.withLock({ $0[GuestList.Key(address: address, secret: id)] }), !sender.isClosed
        else {
            throw Failure(.notFound, "There is no such session, or it has ended.")
        }
        return MediaSession(id: id, connection: sender)
    }

    /// Answers a paired browser's offer, and asks the owner unless that browser is approved already. It connects at
    /// once, and gets the picture when the owner agrees.
    ///
    /// - Parameter refused: Told the browser's code, if it comes to nothing.
    func answerAndAsk(
        _ offer: ViewingOffer, of browser: PairedBrowser, refused: @escaping @Sendable (_ code: String, Failure) -> Void
    ) throws -> (answer: String, code: String) {
        let sender = try makeSender(for: offer, to: browser.request)
        let key = GuestList.Key(address: browser.request.remote.address, secret: browserSalt + browser.token)
        let code = try closing(sender) {
            try audience.update { list in
                if list.guests[key]?.viewer.state == .refused { list.forget(key) }
                try list.ask(key, name: browser.name, code: nil, transport: .webrtc, now: .now)
                return try list.connect(key, now: .now).code
            }
        }
        sessions.spawn(orElse: sender.close) { [self] in
            defer {
                sender.close()
                audience.update { $0.disconnect(key) }
            }
            do {
                try await race(browser.untilRevoked, sender.untilClosed) {
                    try await self.untilApproved(key)
                    try await self.serve(sender, offer: offer, of: key, in: self.takeSeat(for: key, hasTabs: true))
                }
            } catch let failure as Failure {
                refused(code, failure)
            }
        }
        return (sender.answer, code)
    }

    /// A refused offer costs the viewer nothing, not even the stream that it has.
    func answer(_ offer: ViewingOffer, of key: GuestList.Key, to request: HTTPRequest) throws -> WebRTCSender {
        try audience.update { try $0.checkApproved(key, now: .now) }
        let sender = try makeSender(for: offer, to: request)
        let seat = try closing(sender) { try takeSeat(for: key) }
        senders.withLock { $0[key] = sender }
        sessions.spawn(orElse: sender.close) { [self] in
            defer { senders.withLock { if $0[key] === sender { $0[key] = nil } } }
            try await serve(sender, offer: offer, of: key, in: seat)
        }
        return sender
    }

    private func makeSender(for offer: ViewingOffer, to request: HTTPRequest) throws -> WebRTCSender {
        try WebRTCSender(
            offer: offer.text, address: network.mediaAddress(for: request), video: stream.codec, audio: hasSound)
    }

    /// Closes the sender if `work` fails.
    private func closing<Value>(_ sender: WebRTCSender, _ work: () throws -> Value) rethrows -> Value {
        do { return try work() } catch {
            sender.close()
            throw error
        }
    }

    private func serve(_ sender: WebRTCSender, offer: ViewingOffer, of key: GuestList.Key, in seat: Promise<Void>)
        async throws
    {
        defer {
            sender.close()
            release(seat, of: key)
        }
        let sink = WebRTCSink(sender, keepsLipSync: !offer.wantsLowDelay)
        try await race(
            { try await seat.value },
            {
                guard try await sender.connects() else { return }
                try await self.feed(sink, of: key, in: seat) { subscription in
                    for await _ in sender.keyframeRequests { subscription.requestKeyframe() }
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
