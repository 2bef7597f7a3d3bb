import HearthBase
import HearthNet
import Synchronization

/// Takes the events that devices send to this machine, and hands each to its subscription.
///
/// Each subscription has a secret path of its own, which exists before the device is asked. So an event that beats
/// the reply to SUBSCRIBE is not lost, and nobody else can send one.
package final class EventInbox: Sendable {
    struct Event: Sendable {
        let sequence: UInt32?
        let changes: [String: String]
    }

    /// The first segment of every callback's path.
    package static let prefix = "events"

    private let slots = Mutex<[String: AsyncStream<Event>.Continuation]>([:])
    let port: @Sendable () async throws -> UInt16

    /// - Parameter port: The port on which a server passes requests under `prefix` to `receive`.
    package init(port: @escaping @Sendable () async throws -> UInt16) { self.port = port }

    package func receive(_ request: HTTPRequest) async throws -> HTTPResponse {
        guard request.method == "NOTIFY", let token = request.segments.last, let slot = slots.withLock({ $0[token] })
        else { return HTTPResponse(412) }
        let sequence = request.headers["SEQ"].flatMap { UInt32($0.trimmed) }
        let changes = try await computing(size: request.body.count) { PropertySet.changes(in: request.body) }
        slot.yield(Event(sequence: sequence, changes: changes))
        return HTTPResponse(200)
    }

    /// Runs `body` with a fresh callback path and the events that arrive at it.
    func withSlot(_ body: (_ path: String, AsyncStream<Event>) async throws -> Void) async throws {
        let token = [UInt8].random(count: 16).hex
        // Events that are dropped here show as a gap, which is mended like any other.
        let (events, slot) = AsyncStream<Event>.makeStream(bufferingPolicy: .bufferingNewest(64))
        try slots.withLock { slots in
            guard slots.count < Limits.subscriptions else {
                throw Failure(.limit, "The hub holds at most \(Limits.subscriptions) event subscriptions.")
            }
            slots[token] = slot
        }
        defer { slots.withLock { $0[token] = nil } }
        try await body("/\(Self.prefix)/\(token)", events)
    }
}

/// Follows the `SEQ` numbers of one subscription.
struct EventSequence {
    /// 0 is only for the first event.
    static func number(after previous: UInt32) -> UInt32 { previous == .max ? 1 : previous + 1 }

    enum Order { case next, repeated, gap }

    private var last: UInt32?

    mutating func place(_ number: UInt32?) -> Order {
        guard let number else { return .next }
        // Number 0 carries the whole state, so it is right at any time.
        let expected = last.map(Self.number(after:)) ?? 0
        if number != 0, number == last { return .repeated }
        defer { last = number }
        return number == 0 || number == expected || number == 1 && last == nil ? .next : .gap
    }
}
