import HearthBase
import HearthNet
import Synchronization

/// Deals out ports to receivers. They lie apart from those of Debian's own shairport-sync service.
final class PortSlots: Sendable {
    struct Slot: Sendable {
        static let portsForSound: UInt16 = 10

        fileprivate let number: UInt16

        /// TCP.
        var control: UInt16 { 8750 + number }
        /// UDP.
        var firstForSound: UInt16 { 16_000 + Self.portsForSound * number }
    }

    static let count: UInt16 = 50

    private let taken = Mutex<Set<UInt16>>([])

    /// The first that neither another room nor another program has.
    func take() throws -> Slot {
        try taken.withLock { taken in
            for slot in (0..<Self.count).map(Slot.init) where !taken.contains(slot.number) {
                do { try SocketListener.checkFree(port: slot.control) } catch let failure as Failure
                    where failure.kind == .conflict
                {
                    continue
                }
                taken.insert(slot.number)
                return slot
            }
            throw Failure(.conflict, "All \(Self.count) ports from \(Slot(number: 0).control) up are in use.")
        }
    }

    func release(_ slot: Slot) { _ = taken.withLock { $0.remove(slot.number) } }
}
