import HearthBase
import HearthNet
import HubCore
import MediaModel
import Synchronization

/// An item or container of a library, as the API and `browse --json` give it.
package struct LibraryEntry: Codable, Sendable {
    package let id: String
    package let title: String
    package let container: Bool
    /// The id of its library.
    package let library: String
    /// The id of the container that holds it.
    package let parent: String
    /// For an item a `MediaKind`; for a container `album`, `artist`, `genre`, `playlist` or `folder`.
    package let kind: String
    package let artist: String?
    package let album: String?
    package let duration: Double?
    package let childCount: Int?
    /// A path on the web port.
    package let artwork: String?
}

/// A stretch of a container's children, or of one library's matches.
package struct LibraryPage: Codable, Sendable {
    package let library: String
    package let libraryName: String
    /// Nil if the server does not know.
    package let total: Int?
    package let entries: [LibraryEntry]
    /// Why this library gave nothing, in a search of all.
    package let problem: String?
}

/// Browses and searches the media servers on the network.
package final class Libraries: Sendable {
    private static let searchTime = Duration.seconds(15)

    private let core: Core
    private let artwork: Artwork
    /// The libraries that someone has looked at, whose changes are announced.
    private let followed = Mutex<[String: (facet: ObjectIdentifier, task: Task<Void, Never>)]>([:])

    init(core: Core, artwork: Artwork) {
        self.core = core
        self.artwork = artwork
    }

    /// The children of the container with that `id`, or else at that `path`. An item lists itself.
    package func browse(_ library: String?, id: String?, path: String?, from start: Int, limit: Int) async throws
        -> LibraryPage
    {
        try await using(library) { device, tree in
            let target = id == nil ? try await tree.entry(at: path ?? "") : nil
            if let target, !target.isContainer { return page([target], total: 1, of: device, tree) }
            let found = try await tree.browser.children(
                of: id ?? target?.id ?? LibraryNode.rootID, from: start, limit: limit)
            core.devices.remember(device, as: .library)
            return page(found.nodes, total: found.total, of: device, tree)
        }
    }

    /// An entry's ancestors below the root, and then the entry itself.
    package func trail(_ library: String?, to id: String) async throws -> [LibraryEntry] {
        try await using(library) { device, tree in
            var nodes = id == LibraryNode.rootID ? [] : [try await tree.browser.node(id)]
            func isNew(_ id: String) -> Bool { !([LibraryNode.rootID, "-1", ""] + nodes.map(\.id)).contains(id) }
            while let parent = nodes.last?.parentID, nodes.count < 16, isNew(parent),
                let node = try await tree.node(ifAny: parent)
            {
                nodes.append(node)
            }
            return nodes.reversed().map { entry($0, of: device, tree) }
        }
    }

    /// Searches one library, or for nil all of them at once. One that is slow or broken costs only its own matches.
    package func search(_ library: String?, for text: String, from start: Int, limit: Int) async throws -> [LibraryPage]
    {
        guard text.trimmed.nonEmpty != nil, text.utf8.count <= 400 else {
            throw Failure(.invalid, "Give 1 to 400 bytes of text to search for.")
        }
        @Sendable func search(_ library: String) async throws -> LibraryPage {
            try await using(library) { device, tree in
                let found = try await withDeadline(Self.searchTime, waitingFor: device.name) {
                    try await tree.search(text, from: start, limit: limit)
                }
                return page(found.nodes, total: found.total, of: device, tree)
            }
        }
        if let library { return [try await search(library)] }
        if !core.options.isServing { await core.devices.discovery.survey() }
        let servers = core.devices.all.filter { $0.offering(.browse) != nil }
        guard !servers.isEmpty else { return [try await search("default")] }
        return await servers.concurrentMap { server in
            do { return try await search(server.id) } catch {
                return LibraryPage(
                    library: server.id, libraryName: server.name, total: nil, entries: [],
                    problem: Failure(error).description)
            }
        }
    }

    /// What can be played of entries, each given by its id or else its path.
    func items(_ library: String?, ids: [String], paths: [String]) async throws -> [MediaItem] {
        try await using(library) { _, tree in
            var entries = [LibraryNode]()
            var items = [MediaItem]()
            for id in ids { entries.append(try await tree.browser.node(id)) }
            for path in paths { entries.append(try await tree.entry(at: path)) }
            for entry in entries {
                items += try await tree.items(in: entry)
                try PlayQueue.checkRoom(for: items.count, limit: Limits.queueEntries)
            }
            guard !items.isEmpty else {
                throw Failure(
                    .notFound, "\(entries.first?.title ?? "That") holds nothing that can be played.",
                    hint: "`hearthcast browse` shows what is there.")
            }
            let libraries = core.libraryOrigins
            return items.map { libraries.identified($0, listedBy: tree.browser.record.id) }
        }
    }

    /// Stops following the libraries that have gone.
    func dropAbsent() {
        for id in followed.withLock({ Array($0.keys) }) where core.devices[id]?.isOnline != true {
            followed.withLock { $0.removeValue(forKey: id) }?.task.cancel()
        }
    }

    private func using<Value>(_ wanted: String?, _ work: (Device, LibraryTree) async throws -> Value) async throws
        -> Value
    {
        try await core.devices.using(wanted, as: .library) { device in
            let browser = try device.require(.browse)
            if core.options.isServing { follow(browser, of: device.id) }
            return try await work(device, LibraryTree(browser: browser))
        }
    }

    private func follow(_ browser: any MediaBrowser, of id: String) {
        let facet = ObjectIdentifier(browser as AnyObject)
        followed.withLock { followed in
            guard followed[id]?.facet != facet else { return }
            let task = core.tasks.spawn { [events = core.events] in
                await browser.follow(
                    isWatched: { events.hasListeners }, changed: { events.send(.libraryChanged(device: id)) })
            }
            followed.updateValue((facet, task), forKey: id)?.task.cancel()
        }
    }

    private func page(_ nodes: [LibraryNode], total: Int?, of device: Device, _ tree: LibraryTree) -> LibraryPage {
        LibraryPage(
            library: device.id, libraryName: device.name, total: total,
            entries: nodes.map { entry($0, of: device, tree) }, problem: nil)
    }

    private func entry(_ node: LibraryNode, of device: Device, _ tree: LibraryTree) -> LibraryEntry {
        let picture = node.artwork.flatMap { WebAddress($0).map(tree.namer.mayName) == true ? $0 : nil }
        return LibraryEntry(
            id: node.id, title: node.title, container: node.isContainer, library: device.id,
            parent: node.parentID, kind: node.container?.rawValue ?? node.info.kind.rawValue,
            artist: node.info.artist, album: node.info.album, duration: node.info.duration,
            childCount: node.childCount, artwork: artwork.path(for: picture))
    }
}
