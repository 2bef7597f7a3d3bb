import Synchronization

/// Remembers the ordered ids of recent listings until the library changes, so that any page of one, first or last,
/// costs only its own rows and its total is exact.
final class ListingCache: Sendable {
    enum Key: Hashable {
        case rows([Selection])
        case playlist(ObjectID)
    }

    /// The cache as of one version of the library. What is worked out through an old view is not kept, nor
    /// what lacks a playlist file.
    struct View {
        fileprivate let cache: ListingCache
        fileprivate let version: Int
        fileprivate let files: PlaylistFiles

        func listing(_ key: Key, make: () throws -> [ObjectID]) rethrows -> [ObjectID] {
            if let known = cache.state.withLock({ $0.take(key) }) { return known }
            let ids = try make()
            cache.state.withLock { if $0.version == version, files.isComplete { $0.keep(ids, as: key) } }
            return ids
        }

        func count(of container: ObjectID, make: () throws -> Int) rethrows -> Int {
            if let known = cache.state.withLock({ $0.counts[container] }) { return known }
            let count = try make()
            cache.state.withLock { if $0.version == version, files.isComplete { $0.counts[container] = count } }
            return count
        }
    }

    private struct State {
        static let mostListings = 32
        static let mostIDs = 500_000

        var version = 0
        /// The most recently used last.
        var listings: [(key: Key, ids: [ObjectID])] = []
        var counts: [ObjectID: Int] = [:]

        mutating func take(_ key: Key) -> [ObjectID]? {
            guard let place = listings.lastIndex(where: { $0.key == key }) else { return nil }
            listings.append(listings.remove(at: place))
            return listings.last?.ids
        }

        mutating func keep(_ ids: [ObjectID], as key: Key) {
            var total = listings.reduce(ids.count) { $0 + $1.ids.count }
            var isFull: Bool { listings.count >= Self.mostListings || total > Self.mostIDs }
            while !listings.isEmpty, isFull {
                total -= listings.removeFirst().ids.count
            }
            listings.append((key, ids))
        }
    }

    private let state = Mutex(State())

    /// Take it before starting to read the index.
    func view(beside files: PlaylistFiles) -> View {
        View(cache: self, version: state.withLock { $0.version }, files: files)
    }

    func clear() { state.withLock { $0 = State(version: $0.version + 1) } }
}
