import Synchronization

/// A list that is saved as one setting. It is read once, at first use.
package final class SavedList<Element: Codable & Equatable & Sendable>: Sendable {
    private let settings: Settings
    private let key: String
    private let changed: @Sendable () -> Void
    private let kept = Mutex<[Element]?>(nil)

    /// - Parameter changed: Is called after each change, while the list is locked.
    package init(_ settings: Settings, key: String, changed: @escaping @Sendable () -> Void) {
        self.settings = settings
        self.key = key
        self.changed = changed
    }

    package func all() throws -> [Element] { try edit { $0 } }

    /// Nothing changes unless it is on the disk too.
    package func edit<Value: Sendable>(_ change: (inout [Element]) throws -> Value) throws -> Value {
        try kept.withLock { kept in
            let before: [Element] = try kept ?? settings.json(for: key) ?? []
            kept = before
            var after = before
            let result = try change(&after)
            if after != before {
                try settings.setJSON(after, for: key)
                kept = after
                changed()
            }
            return result
        }
    }
}
