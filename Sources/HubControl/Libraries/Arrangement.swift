import HearthBase
import HearthStore
import HubCore
import MediaLibrary
import MediaModel

/// How someone wants a container's children listed, if not as its library lists them.
package struct Arrangement: Sendable {
    package enum Order: String, Codable, CaseIterable, Sendable {
        case title, artist
        /// These go by date, which only the hub's own library tells.
        case newest, oldest

        var key: SortKey {
            switch self {
            case .title: SortKey(.title)
            case .artist: SortKey(.artist)
            case .newest: SortKey(.date, isAscending: false)
            case .oldest: SortKey(.date)
            }
        }
    }

    let order: Order?
    /// Words that each must be in the title, the artist or the album.
    let filter: String?

    package init(order: Order? = nil, filter: String? = nil) {
        self.order = order
        self.filter = filter?.prefix(400).trimmed.nonEmpty
    }

    var isPlain: Bool { order == nil && filter == nil }

    func listing(of parent: ObjectID) -> Listing {
        let sort = order.map { [$0.key] } ?? []
        guard let filter else { return .children(of: parent, sort: sort) }
        return .filtered(parent, by: .words(filter), sort: sort)
    }

    /// For another library, since few servers sort or search as they are asked.
    func applied(to nodes: [LibraryNode]) throws -> [LibraryNode] {
        guard order != .newest, order != .oldest else {
            throw Failure(.unsupported, "Only the hub's own library can be sorted by date.")
        }
        let words = filter?.folded.split(whereSeparator: \.isWhitespace) ?? []
        let kept = nodes.filter { words.isEmpty || words.allSatisfy($0.foldedNames.contains) }
        guard order != nil else { return kept }
        return kept.map { (key: name(of: $0).naturalSortKey, node: $0) }.sorted { $0.key < $1.key }.map(\.node)
    }

    /// The one that it is sorted by, folded.
    func name(of node: LibraryNode) -> String { (order == .artist ? node.info.artist ?? "" : node.title).folded }
}

extension Filter {
    /// What has every word in its title, artist or album.
    static func words(_ text: String) -> Filter {
        .all(
            text.split(whereSeparator: \.isWhitespace).prefix(8).map { word in
                .any([.title, .artist, .album].map { .compare($0, .contains, String(word)) })
            })
    }
}

extension LibraryNode {
    var foldedNames: String { [title, info.artist, info.album].compactMap(\.self).joined(separator: " ").folded }
}
