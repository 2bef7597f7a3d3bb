import HearthBase
import HearthNet
import HubCore
import MediaModel
import Realtime
import Synchronization

/// The screens that are sent to the hub by WHIP. Each is a device for as long as it comes.
package final class ReceivedScreens: Sendable {
    /// Serves a screen's own page, admission and WHEP until cancelled.
    package typealias PageServer = @Sendable (ScreenShare, HTTPServer) async throws -> Void

    /// Each screen's page has one of these. The port before them is left to `share`.
    private static let pagePorts = ScreenShare.usualPort + 1...ScreenShare.usualPort + 8

    private let core: Core
    private let showings: ScreenShowings
    private let transports: [any ScreenTransport]
    /// By device id.
    private let screens = Mutex<[String: ReceivedScreen]>([:])

    init(_ core: Core, showings: ScreenShowings, transports: [any ScreenTransport]) {
        self.core = core
        self.showings = showings
        self.transports = transports
    }

    subscript(id: String) -> ReceivedScreen? { screens.withLock { $0[id] } }

    /// Answers a sender's offer. The session's id is the screen's device id, and only the sender's token may decide who
    /// watches.
    package func receive(
        offer: String, name: String, approvesAll: Bool, from sharer: PairedBrowser, page: @escaping PageServer
    )
        throws -> MediaSession
    {
        var options = ScreenShare.Options()
        options.approvesAll = approvesAll
        options.transports = transports
        let address = core.network.mediaAddress(for: sharer.request)
        let ingest = try WebRTCIngest(offer: offer, address: address)
        let (id, screen, server, otherServers) = try screens.withLock { screens in
            options.name = Self.distinct(try name.asName(of: "screen"), among: screens.values.map(\.record.name))
            let server = try openPagePort()
            let screen = ReceivedScreen(
                ingest, by: sharer.token, options: options, page: Endpoint(address, port: server.port),
                network: core.network)
            let otherServers = try screen.share.openServers()
            let id = try core.devices.found(screen).id
            screens[id] = screen
            return (id, screen, server, otherServers)
        }
        let changes = screen.share.audience.changes()
        core.tasks.spawn { [self] in
            defer {
                ingest.close()
                screens.withLock { $0[id] = nil }
                core.devices.lost(screen.record.id)
            }
            try await race(
                sharer.untilRevoked, { try await screen.run(otherServers, announcingBy: self.core.mdns) },
                { try await page(screen.share, server) },
                { for await _ in changes { self.core.events.send(.screenViewersChanged(device: id)) } })
        }
        return MediaSession(id: id, connection: ingest)
    }

    package func session(_ id: String, of token: String) throws -> MediaSession {
        MediaSession(id: id, connection: try screen(id, sentBy: token).ingest)
    }

    package func audience(of id: String, for token: String) throws -> Audience {
        try screen(id, sentBy: token).share.audience
    }

    /// Has a player show a screen. Unless its sharer asks for that, the player is a viewer that needs approval.
    package func show(_ id: String, on player: String?, for token: String?) async throws -> ReceivedScreen.Showing {
        let screen = try screen(id)
        return try await screen.show(on: showings.target(player), isApproved: token == screen.sharer, by: showings) {
            [core] failure in
            if let (code, reason) = failure { core.events.send(.screenFailed(device: id, code: code, reason)) }
            core.events.send(.screenViewersChanged(device: id))
        }
    }

    package func stopShowing(_ id: String, on player: String) async throws {
        try await screen(id).stopShowing(on: core.devices.known(player, as: .player).id)
    }

    private func screen(_ id: String) throws -> ReceivedScreen {
        guard let screen = self[id], !screen.ingest.isClosed else {
            throw Failure(.notFound, "No such screen is being sent to the hub.")
        }
        return screen
    }

    private func screen(_ id: String, sentBy token: String) throws -> ReceivedScreen {
        let screen = try screen(id)
        guard screen.sharer == token else { throw Failure(.forbidden, "Only whoever shares this screen may do that.") }
        return screen
    }

    private func openPagePort() throws -> HTTPServer {
        let server = try listening(onFirstFreeOf: Self.pagePorts) { try HTTPServer(port: $0, network: core.network) }
        if let server { return server }
        throw Failure(
            .unavailable, "The hub shares at most \(Self.pagePorts.count) screens at once.",
            hint: "Stop one, or free a port from \(Self.pagePorts.lowerBound) to \(Self.pagePorts.upperBound).")
    }

    private static func distinct(_ name: String, among taken: [String]) -> String {
        (1...).lazy.map { $0 == 1 ? name : "\(name) (\($0))" }.first { !taken.contains($0) } ?? name
    }
}
