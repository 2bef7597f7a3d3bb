import HearthBase
import HearthNet
import HubCore
import Synchronization

/// The browsers that are players just now. Each is a device for as long as it stays connected.
package final class Tabs: Sendable {
    private let devices: Devices
    private let connected = Mutex<[String: TabPlayer]>([:])

    package init(devices: Devices) { self.devices = devices }

    /// Makes a browser a device and sends it commands, until cancelled or until another of its tabs takes over.
    ///
    /// - Parameter isSecure: Whether its page came by HTTPS.
    package func serve(
        _ offer: TabOffer, at address: IPv4Address, isSecure: Bool = false, send: (TabCommand) async throws -> Void
    ) async throws {
        let player = try TabPlayer(offer, at: address, isSecure: isSecure)
        let (device, replaced) = try connected.withLock { connected in
            (try devices.found(player, hasRestarted: true), connected.updateValue(player, forKey: offer.tab))
        }
        replaced?.disconnect()
        defer {
            connected.withLock { connected in
                guard connected[offer.tab] === player else { return }
                connected[offer.tab] = nil
                devices.lost(player.record.id)
            }
        }
        try await send(TabCommand(action: .hello, device: device.id))
        for await command in player.commands { try await send(command) }
        try Task.checkCancellation()
        throw Failure(.conflict, "Another tab of this browser is now the player.")
    }

    package func hear(_ report: TabReport) throws { try player(report.tab).hear(report) }

    /// Answers a tab's request for the WebSocket on which it is told when to play each sample.
    package func respond(to request: HTTPRequest, syncing tab: String) throws -> HTTPResponse {
        let record = try player(tab).record
        for case let leader as any TabLeader in devices.discovery.drivers {
            return leader.respond(to: request, from: record)
        }
        throw Failure.cannot(.sync, device: record.name)
    }

    private func player(_ tab: String) throws -> TabPlayer {
        guard let player = connected.withLock({ $0[tab] }) else {
            throw Failure(.notFound, "This tab is not a player.", hint: "Choose \"Play here\" again.")
        }
        return player
    }
}
