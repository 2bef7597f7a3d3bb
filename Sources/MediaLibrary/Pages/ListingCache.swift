import Synchronization

/// Remembers until the library changes: the ordered ids of recent listings, so that any page of one costs only its
/// own entries and its total is exact; and those entries, as they were written.
final class ListingCache: Sendable {
    /// The cache as of one version of the library. What is worked out through an old view is not kept, nor
    /// what lacks a playlist file.
    struct View: Sendable {
        fileprivate let cache: ListingCache
        fileprivate let version: Int
        fileprivate let files: PlaylistFiles

        func listing(_ listing: Listing, make: () throws -> [ObjectID]) rethrows -> [ObjectID] {
            if let known = cache.known(listing) { return known }
            let ids = try make()
            keep { $0.keep(ids, as: listing) }
            return ids
        }

        func count(of container: ObjectID, make: () throws -> Int) rethrows -> Int {
            if let known = cache.state.withLock({ $0.counts[container] }) { return known }
            let count = try make()
            keep { $0.counts[container] = count }
            return count
        }

        func entry(of id: ObjectID, in style: PageStyle) -> [UInt8]? { cache.joined([id], in: style) }

        func keep(_ entry: [UInt8], of object: LibraryObject, in style: PageStyle) {
            keep { $0.entries.keep(entry, of: object.id, kind: object.kind, in: style) }
        }

        private func keep(_ change: (inout State) -> Void) {
            cache.state.withLock { if $0.version == version, files.isComplete { change(&$0) } }
        }
    }

    private struct State {
        static let mostListings = 32
        static let mostIDs = 500_000

        var version = 0
        /// The most recently used last.
        var listings: [(listing: Listing, ids: [ObjectID])] = []
        var counts: [ObjectID: Int] = [:]
        var entries = ReadyEntries()

        mutating func take(_ listing: Listing) -> [ObjectID]? {
            guard let place = listings.lastIndex(where: { $0.listing == listing }) else { return nil }
            listings.append(listings.remove(at: place))
            return listings.last?.ids
        }

        mutating func keep(_ ids: [ObjectID], as listing: Listing) {
            var total = listings.reduce(ids.count) { $0 + $1.ids.count }
            var isFull: Bool { listings.count >= Self.mostListings || total > Self.mostIDs }
            while !listings.isEmpty, isFull {
                total -= listings.removeFirst().ids.count
            }
            listings.append((listing, ids))
        }
    }

    private let state = Mutex(State())

    /// Take it before starting to read the index.
    func view(beside files: PlaylistFiles) -> View {
        View(cache: self, version: state.withLock { $0.version }, files: files)
    }

    func known(_ listing: Listing) -> [ObjectID]? { state.withLock { $0.take(listing) } }

    /// Nil unless each of them is ready.
    func joined(_ ids: ArraySlice<ObjectID>, in style: PageStyle) -> [UInt8]? {
        state.withLock { $0.entries.joined(ids, in: style) }
    }

    func clear() { state.withLock { $0 = State(version: $0.version + 1) } }
}
