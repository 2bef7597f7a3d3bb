import HearthBase
import HearthNet
import Synchronization

/// Keeps one service's events coming: renews in time, and subscribes afresh after a gap or any failure.
package final class Subscription: Sendable {
    private struct Lease {
        var id: String
        var duration: Duration
    }

    /// Short, so that a device which restarted unannounced is noticed soon.
    private static let requestedSeconds = 300

    private let url: String?
    private let live = Atomic(false)
    private let restarts = Broadcast<Void>()

    package init(to service: RemoteService?) { url = service?.endpoint.eventURL }

    /// Whether events are known to arrive. While they are not, as behind a firewall, the state must be polled.
    package var isLive: Bool { live.load(ordering: .relaxed) }

    /// For when the device is seen to have changed without saying so.
    package func restart() {
        if live.exchange(false, ordering: .relaxed) { restarts.send(()) }
    }

    /// Passes on each event's changes until cancelled, and no changes when a subscription is lost. With no event
    /// address it returns at once.
    package func run(
        inbox: EventInbox, clock: some Clock<Duration> = ContinuousClock(),
        deliver: @escaping @Sendable ([String: String]) -> Void
    ) async {
        guard let url, let address = WebAddress(url) else { return }
        var pause = Duration.milliseconds(250)
        repeat {
            let start = clock.now
            do {
                try await subscribe(at: address, inbox: inbox, clock: clock, deliver: deliver)
            } catch {
                if !Task.isCancelled { Log.detail("No events from \(url): \(error)") }
            }
            if live.exchange(false, ordering: .relaxed) { deliver([:]) }
            pause = start.duration(to: clock.now) > .seconds(30) ? .milliseconds(250) : min(pause * 2, .seconds(60))
            try? await clock.sleep(for: pause)  // Fails only when cancelled.
        } while !Task.isCancelled
    }

    /// Subscribes once, to learn whether an event comes within `limit`. Nil if no subscription is granted.
    package func trial(inbox: EventInbox, waiting limit: Duration) async -> Bool? {
        guard let address = url.flatMap({ WebAddress($0) }) else { return nil }
        let heard = Promise<Void>()
        let granted = Promise<Void>()
        do {
            try await race(
                {
                    try await self.subscribe(at: address, inbox: inbox, clock: ContinuousClock(), granted: granted) {
                        _ in heard.succeed(())
                    }
                },
                {
                    try await granted.value
                    // Running out of time is an answer too: `isLive` stays false.
                    try? await withDeadline(limit, waitingFor: "It") { try await heard.value }
                })
        } catch {
            return nil
        }
        return isLive
    }

    /// One subscription, from its start until it must be replaced.
    private func subscribe(
        at url: WebAddress, inbox: EventInbox, clock: some Clock<Duration>, granted: Promise<Void>? = nil,
        deliver: @escaping @Sendable ([String: String]) -> Void
    ) async throws {
        let device = try await IPv4Address.resolve(url.host)
        let own = try device.localAddress()
        let origin = try await "http://\(own):\(inbox.port())"
        let restarts = restarts.subscribe(keeping: 1)
        try await inbox.withSlot { path, events in
            let first = try await Self.ask(url, ["CALLBACK": "<\(origin)\(path)>", "NT": "upnp:event"])
            granted?.succeed(())
            let lastID = Promise<String>()
            await withThrowingTaskGroup(of: Void.self) { group in
                group.addTask { await self.pass(events, to: deliver) }
                group.addTask { for await _ in restarts { return } }
                group.addTask {
                    var lease = first
                    defer { lastID.succeed(lease.id) }
                    while true {
                        try await clock.sleep(for: lease.duration / 2)
                        // Renewing would keep the events going to an address that is no longer ours.
                        guard try device.localAddress() == own else { return }
                        lease = try await Self.ask(url, ["SID": lease.id])
                    }
                }
                defer { group.cancelAll() }
                if case .failure(let error) = await group.nextResult(), !Task.isCancelled {
                    Log.detail("The subscription to \(url) was not renewed: \(error)")
                }
            }
            // In a task of its own, since this one may be cancelled: devices stall on subscribers that vanish.
            let leaving = Task {
                let headers: HTTPHeaders = ["SID": try await lastID.value]
                _ = try await HTTPCall("UNSUBSCRIBE", url.description, headers: headers, timeout: .milliseconds(500))
                    .send()
            }
            _ = await leaving.result
        }
    }

    /// Returns at a gap.
    private func pass(_ events: AsyncStream<EventInbox.Event>, to deliver: ([String: String]) -> Void) async {
        var sequence = EventSequence()
        for await event in events {
            let order = sequence.place(event.sequence)
            guard order != .repeated else { continue }
            live.store(order == .next, ordering: .relaxed)
            deliver(event.changes)
            if order == .gap { return }
        }
    }

    private static func ask(_ url: WebAddress, _ headers: HTTPHeaders) async throws -> Lease {
        var call = HTTPCall("SUBSCRIBE", url.description, headers: headers, timeout: .seconds(5))
        call.headers.add("TIMEOUT", "Second-\(requestedSeconds)")
        call.reusesConnection = false
        let reply = try await call.send()
        guard reply.isSuccess, let id = reply.headers["SID"] ?? headers["SID"] else {
            throw Failure(.refused, "The subscription was refused with HTTP status \(reply.status).")
        }
        // An endless or very long lease is renewed all the same, to learn whether the device still knows it.
        let granted = reply.headers["TIMEOUT"].flatMap { Int($0.trimmed.drop { !$0.isNumber }) } ?? requestedSeconds
        return Lease(id: id, duration: .seconds(min(max(granted, 1), requestedSeconds)))
    }
}
