import HearthBase
import HearthNet
import HubCore
import MediaEngine

extension ScreenShare {
    static let tvType = "video/mpeg"

    /// Approves a TV that the owner named, and returns the URL of its stream.
    ///
    /// Anyone in the home can ask a player what it plays, so the URL works only from the TV's own address.
    package func invite(_ tv: DeviceSummary, pagePort: UInt16) throws -> String {
        guard let address = IPv4Address(tv.address) else {
            throw Failure(.unsupported, "\(tv.name) cannot show a screen.")
        }
        let key = GuestList.Key(address: address, secret: [UInt8].random(count: 12).hex + ".ts")
        try audience.update { try $0.ask(key, name: tv.name, code: nil, transport: .tv, isInvited: true, now: .now) }
        return "http://\(try address.localAddress()):\(pagePort)/live/\(key.secret)"
    }

    /// The live stream for an invited TV.
    package func liveStream(named name: String, to address: IPv4Address) throws -> HTTPResponse {
        let key = GuestList.Key(address: address, secret: name)
        // An unknown viewer gets the same refusal as any other.
        guard let viewer = try? audience.update({ try $0.check(key, now: .now) }), viewer.transport == .tv,
            viewer.state != .refused
        else { throw Failure(.forbidden, "This stream is only for the TV that the screen's owner chose.") }
        return .live(type: Self.tvType, encoder: { [hasSound] in try TransportStream(hasSound: hasSound) }) {
            [self] encoder, work in
            let seat = try takeSeat(for: key)
            defer { release(seat, of: key) }
            try await feed(encoder, of: key, in: seat) { _ in try await work() }
        }
    }
}
