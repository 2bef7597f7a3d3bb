import HearthBase
import MediaModel

/// A list of objects that can be asked for a page at a time.
package enum Listing: Equatable, Sendable {
    /// A playlist keeps its own order whatever `sort` says.
    case children(of: ObjectID, sort: [SortKey] = [])
    /// Those of its children that pass, in the same order.
    case filtered(ObjectID, by: Filter, sort: [SortKey] = [])
    case search(Filter, in: ObjectID = .view(.root), sort: [SortKey] = [])
}

/// One way to write the objects of a page, such as DIDL for one make of TV.
package struct PageStyle: Sendable {
    /// Two styles with the same name and container must write the same bytes.
    let name: String
    let separator: UInt8?
    let seed: Int
    let write: @Sendable (LibraryObject) throws -> [UInt8]
    /// False for an object whose bytes may change while the library does not.
    package var isLasting: @Sendable (LibraryObject) -> Bool = { _ in true }

    /// - Parameter container: The id of the container that lists the objects, if their bytes depend on it.
    package init(
        name: String, container: String?, separator: UInt8? = nil,
        write: @escaping @Sendable (LibraryObject) throws -> [UInt8]
    ) {
        self.name = name
        self.separator = separator
        self.write = write
        seed = FileID.hash(name, seed: FileID.hash(container ?? "", seed: 0))
    }
}

/// A stretch of a listing, written out.
package struct WrittenPage: Sendable {
    package let bytes: [UInt8]
    package let count: Int
    /// How many the whole listing has.
    package let total: Int
}

extension Library {
    /// A page up to this long is joined or written in place. A longer one takes tens of megabytes, and its turn.
    private static let shortPage = 1_000

    /// Throws `notFound` if the container does not exist, and `invalid` if it is a file.
    ///
    /// A page whose listing and entries are known is made without a query or a change of thread.
    package func page(of listing: Listing, from start: Int, count: Int, in style: PageStyle) async throws -> WrittenPage
    {
        let all: [ObjectID]
        if let known = updates.cache.known(listing) {
            all = known
        } else {
            all = try await query { try $0.ids(in: listing) }
        }
        let ids = all.stretch(from: start, count: count)
        guard ids.count <= Self.shortPage else {
            return try await longPages.withLock { try await write(listing, from: start, count: count, in: style) }
        }
        if let bytes = updates.cache.joined(ids, in: style) {
            return WrittenPage(bytes: bytes, count: ids.count, total: all.count)
        }
        // The library may have changed since, and the page is to be of one state.
        return try await write(listing, from: start, count: min(count, Self.shortPage), in: style)
    }

    private enum Entry {
        case ready([UInt8])
        case unwritten(LibraryObject)
    }

    private func write(_ listing: Listing, from start: Int, count: Int, in style: PageStyle) async throws -> WrittenPage
    {
        let (entries, total, cache) = try await query { catalog in
            let all = try catalog.ids(in: listing)
            let entries = try all.stretch(from: start, count: count).compactMap { id in
                try catalog.cache.entry(of: id, in: style).map(Entry.ready)
                    ?? catalog.objects([id]).first.map(Entry.unwritten)
            }
            return (entries, all.count, catalog.cache)
        }
        return try await computing(size: entries.count, small: Self.shortPage) {
            var bytes: [UInt8] = []
            for entry in entries {
                if let separator = style.separator, !bytes.isEmpty { bytes.append(separator) }
                switch entry {
                case .ready(let known): bytes += known
                case .unwritten(let object):
                    let written = try style.write(object)
                    if style.isLasting(object) { cache.keep(written, of: object, in: style) }
                    bytes += written
                }
            }
            return WrittenPage(bytes: bytes, count: entries.count, total: total)
        }
    }
}

extension [ObjectID] {
    func stretch(from start: Int, count: Int) -> ArraySlice<ObjectID> {
        dropFirst(Swift.max(start, 0)).prefix(Swift.max(count, 0))
    }
}
