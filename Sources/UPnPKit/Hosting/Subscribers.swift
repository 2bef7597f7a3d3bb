import HearthBase
import HearthNet
import Synchronization

/// Everyone who has subscribed to a host's services. Each has a task of its own, so a dead one delays nobody.
final class Subscribers: Sendable {
    private struct Subscription: Sendable {
        let sid: String
        let service: HostedService
        let callbacks: [WebAddress]
        let ended = Promise<Void>()
    }

    /// The least time between one subscriber's events. Changes within it are gathered into one.
    private static let interval = Duration.milliseconds(100)
    /// After so many undelivered events in a row a subscription ends, and its renewal tells the subscriber so.
    private static let patience = 5

    private let leases = Mutex<[String: (subscription: Subscription, expiry: ContinuousClock.Instant)]>([:])
    private let arrivals = AsyncStream<Subscription>.makeStream()

    /// Delivers events until cancelled.
    func run() async {
        await withDiscardingTaskGroup { group in
            for await subscription in arrivals.stream {
                group.addTask {
                    // These throw only when cancelled, and the lease goes in any case.
                    try? await race(
                        { try await self.deliver(subscription) }, { try await self.expiry(of: subscription.sid) },
                        { try await subscription.ended.value })
                    self.leases.withLock { $0[subscription.sid] = nil }
                }
            }
        }
    }

    func respond(to request: HTTPRequest, for service: HostedService, on interface: NetworkInterface?) -> HTTPResponse {
        do {
            switch try SubscriptionRequest(request, on: interface) {
            case .subscribe(let callbacks, let seconds):
                let sid = HostedDevice.udn(from: [UInt8].random(count: 16).hex)
                return subscribe(Subscription(sid: sid, service: service, callbacks: callbacks), seconds: seconds)
            case .renew(let sid, let seconds):
                guard update(sid, of: service, expiry: .now + .seconds(seconds)) != nil else { break }
                return Self.grant(sid, seconds: seconds)
            case .cancel(let sid):
                guard let subscription = update(sid, of: service, expiry: .now) else { break }
                subscription.ended.succeed(())
                return HTTPResponse()
            }
            return HTTPResponse(412, text: "There is no such subscription.")
        } catch {
            return HTTPResponse(error.status, text: error.reason)
        }
    }

    private func subscribe(_ subscription: Subscription, seconds: Int) -> HTTPResponse {
        let hasRoom = leases.withLock { leases in
            guard leases.count < Limits.subscriptions else { return false }
            leases[subscription.sid] = (subscription, .now + .seconds(seconds))
            return true
        }
        guard hasRoom else {
            return HTTPResponse(503, text: "The limit of \(Limits.subscriptions) subscriptions is reached.")
        }
        var response = Self.grant(subscription.sid, seconds: seconds)
        // Many subscribers drop an event that comes before they know its SID.
        response.afterSending = { [arrivals] in arrivals.continuation.yield(subscription) }
        return response
    }

    private func update(_ sid: String, of service: HostedService, expiry: ContinuousClock.Instant) -> Subscription? {
        leases.withLock { leases in
            guard let lease = leases[sid], lease.expiry > .now, lease.subscription.service.events === service.events
            else { return nil }
            leases[sid]?.expiry = expiry
            return lease.subscription
        }
    }

    private static func grant(_ sid: String, seconds: Int) -> HTTPResponse {
        HTTPResponse(headers: ["SID": sid, "TIMEOUT": "Second-\(seconds)"])
    }

    private func expiry(of sid: String) async throws {
        while let expiry = leases.withLock({ $0[sid]?.expiry }), expiry > .now { try await Task.sleep(until: expiry) }
    }

    private func deliver(_ subscription: Subscription) async throws {
        let service = subscription.service
        await service.events.prepare()
        var sequence = UInt32(0)
        var revision: Int?
        var failures = 0
        for await _ in service.events.changes.subscribe(keeping: 1, startingWith: ()) {
            while let event = service.events.event(since: revision, variables: service.variables) {
                let outcome = await notify(subscription, sequence: sequence, body: event.body)
                if outcome != .unsent { sequence = EventSequence.number(after: sequence) }
                if outcome == .delivered {
                    revision = event.revision
                    failures = 0
                } else {
                    failures += 1
                }
                guard failures < Self.patience else { return }
                try await Task.sleep(for: Self.interval * (1 << (2 * failures)))
            }
        }
    }

    private enum Outcome { case delivered, unsent, uncertain }

    private func notify(_ subscription: Subscription, sequence: UInt32, body: [UInt8]) async -> Outcome {
        let headers: HTTPHeaders = [
            "Content-Type": SOAP.contentType, "NT": "upnp:event", "NTS": "upnp:propchange", "SID": subscription.sid,
            "SEQ": String(sequence),
        ]
        var outcome = Outcome.unsent
        for callback in subscription.callbacks {
            var call = HTTPCall("NOTIFY", callback.description, headers: headers, body: body, timeout: .seconds(10))
            call.reusesConnection = false
            call.sizeLimit = 64 << 10
            do {
                // A refusal leaves the number unused: the subscriber may not have read our reply yet.
                if try await call.send().isSuccess { return .delivered }
            } catch {
                if Failure(error).kind != .unreachable { outcome = .uncertain }
            }
        }
        return outcome
    }
}
