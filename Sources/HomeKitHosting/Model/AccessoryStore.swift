import HearthBase
import HubCore
import Synchronization

/// The saved accessories. They are read once, at first use.
final class AccessoryStore: Sendable {
    private static let key = "homekit.accessories"

    private let settings: Settings
    private let kept = Mutex<[SavedAccessory]?>(nil)
    private let updates = Broadcast<Void>()

    init(_ settings: Settings) { self.settings = settings }

    /// A tick now, and after each change.
    func changes() -> AsyncStream<Void> { updates.subscribe(keeping: 1, startingWith: ()) }

    func all() throws -> [SavedAccessory] { try edit { $0 } }
    func accessory(_ id: String) throws -> SavedAccessory { try edit(id) { $0 } }

    /// Nothing changes unless it is on the disk too.
    func edit<Value: Sendable>(_ change: (inout [SavedAccessory]) throws -> Value) throws -> Value {
        try kept.withLock { kept in
            let before: [SavedAccessory] = try kept ?? settings.json(for: Self.key) ?? []
            kept = before
            var after = before
            let result = try change(&after)
            if after != before {
                try settings.setJSON(after, for: Self.key)
                kept = after
                updates.send(())
            }
            return result
        }
    }

    func edit<Value: Sendable>(_ id: String, _ change: (inout SavedAccessory) throws -> Value) throws -> Value {
        try edit { all in
            guard let index = all.firstIndex(where: { $0.id == id }) else {
                throw Failure(.notFound, "That accessory has been switched off.")
            }
            return try change(&all[index])
        }
    }
}
