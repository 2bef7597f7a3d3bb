import HearthBase
import HubCore
import MediaLibrary
import MediaModel
import Synchronization

/// Browses and searches the media servers on the network.
package final class Libraries: Sendable {
    private static let searchTime = Duration.seconds(15)

    private let core: Core
    private let artwork: Artwork
    private let shared: Library
    /// The libraries that someone has looked at, whose changes are announced.
    private let followed = Mutex<[String: (facet: ObjectIdentifier, task: Task<Void, Never>)]>([:])

    init(core: Core, shared: Library, artwork: Artwork) {
        self.shared = shared
        self.core = core
        self.artwork = artwork
    }

    /// The children of the container with that `id`, or else at that `path`, as the JSON of a `LibraryPage`. An item
    /// lists itself.
    package func browse(_ library: String?, id: String?, path: String?, from start: Int, limit: Int) async throws
        -> [UInt8]
    {
        try await using(library) { device, tree in
            let target = id == nil ? try await tree.entry(at: path ?? "") : nil
            if let target, !target.isContainer { return try JSON.encode(page([target], total: 1, of: device, tree)) }
            let container = id ?? target?.id ?? LibraryNode.rootID
            let json = try await children(of: container, on: device, tree, from: start, limit: limit)
            core.devices.remember(device, as: .library)
            return json
        }
    }

    private func children(of id: String, on device: Device, _ tree: LibraryTree, from start: Int, limit: Int)
        async throws -> [UInt8]
    {
        // What is wrong with an id is left for the server to say, as any other library's would.
        if let own = own(device),
            let json = await attempt("Browsing", { try await own.children(of: id, from: start, limit: limit) })
        {
            return json
        }
        let found = try await tree.browser.children(of: id, from: start, limit: limit)
        return try JSON.encode(page(found.nodes, total: found.total, of: device, tree))
    }

    /// An entry's ancestors below the root, and then the entry itself.
    package func trail(_ library: String?, to id: String) async throws -> [LibraryEntry] {
        try await using(library) { device, tree in
            if let own = own(device), let trail = await attempt("Browsing", { try await own.trail(to: id) }) {
                return trail
            }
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
                if let own = own(device) { return try await own.search(text, from: start, limit: limit) }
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

    /// What can be played of entries, each given by its id or else its path. For one chapter of a book, `start` is
    /// where in the item it begins.
    func items(_ library: String?, ids: [String], paths: [String]) async throws -> (items: [MediaItem], start: Double?)
    {
        try await using(library) { device, tree in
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
            func identified(_ item: MediaItem) -> MediaItem {
                libraries.identified(item, listedBy: tree.browser.record.id)
            }
            guard let own = own(device) else { return (items.map(identified), nil) }
            return try await own.wholeBooks(in: items.map(identified)) { id in
                try await tree.browser.node(id).item(namedBy: tree.namer).map(identified)
            }
        }
    }

    /// Stops following the libraries that have gone.
    func dropAbsent() {
        for id in followed.withLock({ Array($0.keys) }) where core.devices[id]?.isOnline != true {
            followed.withLock { $0.removeValue(forKey: id) }?.task.cancel()
        }
    }

    private func own(_ device: Device) -> OwnLibrary? {
        guard core.options.isServing, device.id == core.ownLibrary?.id else { return nil }
        return OwnLibrary(library: shared, device: device, artwork: artwork)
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
        LibraryEntry(
            id: node.id, title: node.title, container: node.isContainer, library: device.id,
            parent: node.parentID, kind: node.container?.rawValue ?? node.info.kind.rawValue,
            artist: node.info.artist, album: node.info.album, duration: node.info.duration,
            childCount: node.childCount, artwork: artwork.path(for: node.artwork, namedBy: tree.namer))
    }
}
