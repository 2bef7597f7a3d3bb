import HearthBase
import HearthNet
import MediaModel

/// For a `ScreenTransport` whose viewers are known by their address and a code of their own choosing.
extension ScreenShare {
    /// Puts a request before the owner, and returns once it is granted.
    package func admit(
        _ address: IPv4Address, code: String, name: String, by transport: ScreenViewer.Transport
    ) async throws {
        let key = GuestList.Key(address: address, secret: code)
        try audience.update { try $0.ask(key, name: name, code: code, transport: transport, now: .now) }
        try await untilApproved(key)
    }

    /// Feeds an admitted viewer until `keyframeRequests` ends or the owner removes it.
    package func feed(
        _ address: IPv4Address, code: String, through sink: some LiveSink, keyframeRequests: AsyncStream<Void>
    ) async throws {
        let key = GuestList.Key(address: address, secret: code)
        let seat = try takeSeat(for: key)
        defer { release(seat, of: key) }
        try await feed(sink, of: key, in: seat) { subscription in
            for await _ in keyframeRequests { subscription.requestKeyframe() }
        }
        if try audience.update({ try $0.check(key, now: .now) }).state == .refused {
            throw Failure(.forbidden, "The screen's owner removed this viewer.")
        }
    }
}
