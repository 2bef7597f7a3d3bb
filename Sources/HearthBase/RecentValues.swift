/// A few values by key, each for a limited time. The oldest make room for new ones.
package struct RecentValues<Value: Sendable>: Sendable {
    private let capacity: Int
    private let lifetime: Duration
    private var entries: [(key: String, value: Value, since: ContinuousClock.Instant)] = []

    package init(capacity: Int, lifetime: Duration) {
        self.capacity = capacity
        self.lifetime = lifetime
    }

    package subscript(key: String) -> Value? {
        get { entries.first { $0.key == key && $0.since + lifetime > .now }?.value }
        set {
            entries.removeAll { $0.key == key || $0.since + lifetime <= .now }
            if let newValue { entries = entries.suffix(capacity - 1) + [(key, newValue, .now)] }
        }
    }
}
