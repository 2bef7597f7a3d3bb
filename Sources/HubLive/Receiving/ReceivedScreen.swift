import HearthBase
import HearthNet
import HubCore
import MediaEngine
import MediaModel
import Realtime
import Synchronization

/// A screen that a browser or another program sends to the hub by WHIP, and that the hub shares on its behalf.
package final class ReceivedScreen: Facet {
    /// A player that shows it, or is to once the sharer agrees.
    package struct Showing: Codable, Equatable, Sendable {
        /// The player's device id.
        package let player: String
        package let code: String
        /// Completes "Expect a delay of…". Left out while the player waits for approval.
        package var delay: String?
    }

    package let record: FacetRecord
    let share: ScreenShare
    let ingest: WebRTCIngest
    /// The id of the token that it is sent with.
    let sharer: String
    private let pagePort: UInt16
    private let showings = Mutex<[String: (showing: Showing, task: Task<Void, Never>)]>([:])

    init(_ ingest: WebRTCIngest, by sharer: String, options: ScreenShare.Options, page: Endpoint, network: Network) {
        self.ingest = ingest
        self.sharer = sharer
        pagePort = page.port
        share = ScreenShare(Recoder(ingest), hasSound: ingest.hasSound, options: options, network: network)
        var record = FacetRecord(
            id: "received:" + [UInt8].random(count: 8).hex, driver: SharedScreenDriver.name, name: options.name,
            address: "\(page.address)", location: "http://\(page.address):\(page.port)", roles: [.screen])
        record.features = [.watch, .screenPage]
        record.model = Product.name
        record.isTransient = true
        self.record = record
    }

    var players: [Showing] { showings.withLock { $0.values.map(\.showing) }.sorted { $0.player < $1.player } }

    /// Shares it until its sender leaves, or until cancelled.
    func run(_ servers: ScreenShare.Servers, announcingBy mdns: MulticastDNS) async throws {
        try await race(
            { try await self.share.stream.hold { await untilCancelled() } },
            { try await self.share.run(servers, pagePort: self.pagePort, announcingBy: mdns) })
    }

    /// Returns once the player shows it, or at once if the sharer has to agree first.
    ///
    /// - Parameter changed: Called when `players` has changed, with the reason if a showing failed after this returned.
    func show(
        on device: Device, isApproved: Bool, by stage: ScreenShowings,
        changed: @escaping @Sendable (_ failure: (code: String, reason: Failure)?) -> Void
    ) async throws -> Showing {
        await stopShowing(on: device.id)
        let player = try share.add(device.summary, pagePort: pagePort, isApproved: isApproved)
        let viewer = try share.audience.update { try $0.check(player.key, now: .now) }
        let showing = Showing(player: device.id, code: viewer.code)
        let started = Promise<Showing>()
        let waits = viewer.state == .waiting
        if waits { started.succeed(showing) }
        let replaced = showings.withLock { all in
            let task = share.sessions.spawn { [self] in
                var failure: Failure?
                do {
                    try await share.untilApproved(player.key)
                    try await present(to: player, device: device, by: stage) { delay in
                        started.succeed(note(delay: delay, of: showing))
                        changed(nil)
                    }
                } catch {
                    failure = Task.isCancelled ? nil : Failure(error)
                }
                started.fail(failure ?? Failure(.conflict, "The screen is no longer being sent to \(device.name)."))
                share.dismiss(player)
                showings.withLock { if $0[device.id]?.showing.code == showing.code { $0[device.id] = nil } }
                changed(waits ? failure.map { (showing.code, $0) } : nil)
            }
            return all.updateValue((showing, task), forKey: device.id)
        }
        replaced?.task.cancel()
        return try await withDeadline(.seconds(60), waitingFor: device.name) { try await started.value }
    }

    func stopShowing(on player: String) async {
        let task = showings.withLock { $0[player]?.task }
        task?.cancel()
        await task?.value
    }

    private func note(delay: String, of showing: Showing) -> Showing {
        var showing = showing
        showing.delay = delay
        showings.withLock {
            if $0[showing.player]?.showing.code == showing.code { $0[showing.player]?.showing = showing }
        }
        return showing
    }

    private func present(to player: InvitedPlayer, device: Device, by stage: ScreenShowings, started: (String) -> Void)
        async throws
    {
        let changes = share.audience.changes()
        let viewer = try share.audience.update { try $0.check(player.key, now: .now) }
        try await stage.show(player.forms, titled: record.name, on: device) { delay, track in
            started(delay)
            try await race(
                { await stage.untilOver(track, on: device) },
                { _ = await changes.contains { $0.id == viewer.id && $0.state == .refused } })
        }
    }
}
