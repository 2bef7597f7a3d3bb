import HearthBase
import HearthStore
import HubCore
import MediaLibrary
import MediaModel

/// The matches of one kind in one library.
package struct Matches: Codable, Sendable {
    package enum Group: String, Codable, CaseIterable, Sendable {
        case artists, albums, songs
        /// With series, episodes and other videos.
        case films
        case books, photos
        /// Genres, playlists, folders and the parts of series and books.
        case other

        fileprivate var kinds: Set<ObjectKind> {
            switch self {
            case .artists: [.person]
            case .albums: [.album]
            case .songs: [.audio]
            case .films: [.series, .video]
            case .books: [.book]
            case .photos: [.photo]
            case .other: [.genre, .playlist, .folder, .season, .month, .spoken]
            }
        }

        fileprivate init(_ node: LibraryNode) {
            switch (node.container, node.info.kind) {
            case (.artist, _): self = .artists
            case (.album, _): self = .albums
            case (nil, .audio): self = .songs
            case (nil, .video): self = .films
            case (nil, .image): self = .photos
            default: self = .other
            }
        }
    }

    package let group: Group
    package let total: Int
    package let entries: [LibraryEntry]
}

extension Libraries {
    /// Another library's matches are grouped from this many of them.
    private static let mostGrouped = 1_000

    /// A stretch of each group that has any.
    ///
    /// - Parameter beginsTitle: Whether the text must begin a title, and is not just words to be found in any name.
    package func matches(
        _ library: String?, for text: String, in groups: [Matches.Group] = Matches.Group.allCases,
        beginsTitle: Bool = false, from start: Int, limit: Int
    ) async throws -> [Matches] {
        try Self.check(searchText: text)
        return try await using(library) { device, tree in
            var all: [Matches] = []
            if let own = own(device) {
                let filter = beginsTitle ? Filter.compare(.title, .startsWith, text) : .words(text)
                for group in groups {
                    let found = try await own.search(.all([.kinds(group.kinds), filter]), from: start, limit: limit)
                    all.append(Matches(group: group, total: found.total ?? 0, entries: found.entries))
                }
            } else {
                let nodes = try await distinctMatches(for: text, on: device, tree).filter {
                    !beginsTitle || $0.title.folded.hasPrefix(text.folded)
                }
                let grouped = Dictionary(grouping: nodes, by: Matches.Group.init)
                all = groups.map { group in
                    let entries = grouped[group, default: []].dropFirst(start).prefix(limit)
                    return Matches(
                        group: group, total: grouped[group]?.count ?? 0,
                        entries: entries.map { entry($0, of: device, tree) })
                }
            }
            return all.filter { $0.total > 0 }
        }
    }

    /// Servers list an album under its artist, its genre and all albums, and a song likewise. MiniDLNA also makes one up.
    private func distinctMatches(for text: String, on device: Device, _ tree: LibraryTree) async throws -> [LibraryNode]
    {
        try await remembered("\(device.id) matches \(text)") {
            let found = try await withDeadline(Self.searchTime, waitingFor: device.name) {
                try await tree.search(text, from: 0, limit: Self.mostGrouped)
            }
            var seen = Set<[String?]>()
            return found.nodes.filter { node in
                guard node.title != "- All Albums -" else { return false }
                let artist = node.container == .album ? node.info.artist : nil
                return seen.insert([node.container?.rawValue, node.title, artist, node.forms.first?.url]).inserted
            }
        }
    }
}
