import HearthBase
import Synchronization

/// The owner's view of a shared screen: who asks, who watches, and the power to decide.
package final class Audience: Sendable {
    private let list: Mutex<GuestList>
    private let updates = Broadcast<ScreenViewer>()

    init(approvesAll: Bool) { list = Mutex(GuestList(approvesAll: approvesAll)) }

    package var viewers: [ScreenViewer] { list.withLock { $0.viewers } }

    /// Each viewer that is new or has changed, from now on.
    package func changes() -> AsyncStream<ScreenViewer> { updates.subscribe() }

    /// - Parameter who: A viewer's number or code, or nil for the only one that waits.
    package func answer(_ who: String?, allows: Bool) throws {
        try update { try $0.decide(who, among: [.waiting], allows: allows) }
    }

    /// - Parameter who: A viewer's number or code, or nil for the only one that watches.
    package func remove(_ who: String?) throws {
        try update {
            try $0.decide(who, among: who == nil ? [.watching] : [.watching, .approved, .waiting], allows: false)
        }
    }

    @discardableResult
    func update<Result: Sendable>(_ change: (inout GuestList) throws -> Result) rethrows -> Result {
        try list.withLock { list in
            let before = list.viewers
            let result = try change(&list)
            let after = list.viewers
            for viewer in after where !before.contains(viewer) { updates.send(viewer) }
            let present = before.filter { [.waiting, .watching].contains($0.state) }
            for var viewer in present where !after.contains(where: { $0.id == viewer.id }) {
                viewer.state = .gone
                updates.send(viewer)
            }
            return result
        }
    }
}
