import HearthBase
import HearthNet
import HubCore
import MediaEngine
import MediaModel
import Realtime
import Synchronization

extension ScreenShare {
    private static let notInvited = Failure(
        .forbidden, "This stream is only for the player that the screen's owner chose.")

    /// Approves a player that the owner named, while `work` runs. That is given the forms in which it can have the
    /// screen.
    package func invite(_ device: DeviceSummary, pagePort: UInt16, while work: ([ScreenForm]) async throws -> Void)
        async throws
    {
        let player = try add(device, pagePort: pagePort, isApproved: true)
        defer { dismiss(player) }
        try await work(player.forms)
    }

    func add(_ device: DeviceSummary, pagePort: UInt16, isApproved: Bool) throws -> InvitedPlayer {
        guard let address = IPv4Address(device.address) else {
            throw Failure(.unsupported, "\(device.name) cannot show a screen.")
        }
        let player = try InvitedPlayer(at: address, pagePort: pagePort, network: network)
        try audience.update {
            try $0.ask(player.key, name: device.name, code: nil, transport: .tv, isInvited: isApproved, now: .now)
        }
        players.withLock { $0.append(player) }
        return player
    }

    func dismiss(_ player: InvitedPlayer) {
        players.withLock { $0.removeAll { $0 === player } }
        audience.update { $0.forget(player.key) }
    }

    /// Answers a request for one of a player's forms, or for a segment.
    ///
    /// Anyone in the home can ask a player what it plays, so an address works only from the player's own machine. A
    /// tab's offer comes by way of the hub, which runs on this one.
    package func respond(toPlayer request: HTTPRequest) async throws -> HTTPResponse {
        let parts = request.path.fileName.split(separator: ".").map(String.init)
        let isWHEP = parts.last == "whep"
        let player = players.withLock { $0.first { (isWHEP ? $0.whepSecret : $0.key.secret) == parts.first } }
        guard let player, request.method == "POST" ? isWHEP : !isWHEP else { throw Self.notInvited }
        let caller = request.remote.address
        guard isWHEP ? network.owns(caller) : caller == player.fetcher else { throw Self.notInvited }
        try audience.update { try $0.checkApproved(player.key, now: .now) }

        switch (parts.last, parts.count) {
        case ("whep", 2):
            let sender = try answer(
                ViewingOffer(String(decoding: request.body, as: UTF8.self)), of: player.key, to: request)
            audience.update { $0.note(.webrtc, of: player.key) }
            return HTTPResponse(201, type: MIMEType.sdp, bytes: Array(sender.answer.utf8))
        case ("ts", 2): return transportStream(for: player.key)
        case ("m3u8", 2):
            return try await playlist(for: player).respond(to: request) { "\(player.key.secret).\($0).ts" }
        case ("ts", 3):
            return Int(parts[1]).flatMap { number in player.playlist.withLock { $0 }?.segment(number, for: request) }
                ?? .notFound
        default: return .notFound
        }
    }

    private func transportStream(for key: GuestList.Key) -> HTTPResponse {
        .live(type: ScreenForm.transportStream, encoder: { [hasSound] in try TransportStream(hasSound: hasSound) }) {
            [self] encoder, work in
            let seat = try takeSeat(for: key)
            defer { release(seat, of: key) }
            try await feed(encoder, of: key, in: seat) { _ in try await work() }
        }
    }

    /// The one that is being cut for a player, or else a new one.
    private func playlist(for player: InvitedPlayer) throws -> LivePlaylist {
        try player.playlist.withLock { current in
            if let current { return current }
            let seat = try takeSeat(for: player.key)
            let playlist = LivePlaylist()
            current = playlist
            audience.update { $0.note(.hls, of: player.key) }
            sessions.spawn { [self] in
                defer {
                    player.playlist.withLock { $0 = nil }
                    release(seat, of: player.key)
                }
                try await playlist.run(hasSound: hasSound) { encoder, work in
                    try await self.feed(encoder, of: player.key, in: seat) { _ in try await work() }
                }
            }
            return playlist
        }
    }
}
