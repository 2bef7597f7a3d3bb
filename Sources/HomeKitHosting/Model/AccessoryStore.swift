import HearthBase
import HubCore

/// The saved accessories.
final class AccessoryStore: Sendable {
    private let list: SavedList<SavedAccessory>
    private let updates = Broadcast<Void>()

    init(_ settings: Settings) {
        list = SavedList(settings, key: "homekit.accessories") { [updates] in updates.send(()) }
    }

    /// A tick now, and after each change.
    func changes() -> AsyncStream<Void> { updates.subscribe(keeping: 1, startingWith: ()) }

    func all() throws -> [SavedAccessory] { try list.all() }

    func accessory(_ id: String) throws -> SavedAccessory { try edit(id) { $0 } }

    func edit<Value: Sendable>(_ change: (inout [SavedAccessory]) throws -> Value) throws -> Value {
        try list.edit(change)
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
