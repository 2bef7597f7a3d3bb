import Dispatch
import HearthBase
import MediaModel
import Synchronization

/// This machine's sound card, playing a leader's packets at their times, on a thread of its own.
///
/// The card plays silence from the start, so that its clock is known when the first packet comes. Dropping the speaker
/// closes the card.
package final class SyncedSpeaker: Sendable {
    /// Factors on the samples. At 1 they are left untouched.
    package struct Gains: Equatable, Sendable {
        package let left: Float
        package let right: Float

        package init(left: Float = 1, right: Float = 1) {
            self.left = left
            self.right = right
        }
    }

    package enum Order: Sendable {
        case stream(StreamEvent)
        case leaderClock(ClockEstimate)
        case gains(Gains)
    }

    /// How many bytes of packets a leader may send ahead. Far more than that is passed over.
    package static let capacity = 8 << 20

    /// How long before a sound is heard it must be here, after each change of that. Nil while the card is not ready.
    package let leadTimes: AsyncStream<Microseconds?>
    private let inbox = Inbox()

    package init(device: AudioDevice, rate: Int) {
        let (leadTimes, news) = AsyncStream<Microseconds?>.makeStream(bufferingPolicy: .bufferingNewest(1))
        self.leadTimes = leadTimes
        startThread(named: "synced-speaker") { [inbox] in
            let loop = SpeakerLoop(device: device, rate: rate) { news.yield($0) }
            while let orders = inbox.take(waitingAtMost: loop.pause) {
                for order in orders { loop.obey(order) }
                loop.step()
            }
            news.finish()
        }
    }

    deinit { inbox.close() }

    package func send(_ order: Order) { inbox.put(order) }

    /// The rate at which the device plays samples untouched, if that is known.
    package static func ownRate(of device: AudioDevice) async -> Int? {
        await attempt("Asking the sound server") { try await offload { SoundCard.ownRate(of: device) } }
    }
}

private final class Inbox: Sendable {
    /// Nil once closed.
    private let orders = Mutex<[SyncedSpeaker.Order]?>([])
    private let weight = Atomic(0)
    private let alarm = DispatchSemaphore(value: 0)

    /// A card that hangs must not make the hub hold all that a leader sends, so the stream is then given up.
    func put(_ order: SyncedSpeaker.Order) {
        orders.withLock { orders in
            if orders?.isEmpty == true {
                weight.store(0, ordering: .relaxed)
                alarm.signal()
            }
            orders?.append(order)
            guard weight.add(order.weight, ordering: .relaxed).newValue > 2 * SyncedSpeaker.capacity else { return }
            let gains = orders?.last { if case .gains = $0 { true } else { false } }
            orders = orders.map { _ in [.stream(.end)] + [gains].compactMap(\.self) }
            weight.store(0, ordering: .relaxed)
        }
    }

    func close() {
        orders.withLock { $0 = nil }
        alarm.signal()
    }

    func take(waitingAtMost pause: Microseconds) -> [SyncedSpeaker.Order]? {
        _ = alarm.wait(timeout: .now() + .microseconds(pause))
        return orders.withLock { orders in
            defer { orders?.removeAll() }
            return orders
        }
    }
}

extension SyncedSpeaker.Order {
    /// About how many bytes it takes to hold.
    fileprivate var weight: Int {
        switch self {
        case .stream(.sound(let packets)): packets.reduce(128) { $0 + $1.bytes.count }
        case .stream(.start(_, let header)): 128 + header.count
        default: 128
        }
    }
}
