import HearthBase
import HubCore
import MediaLibrary
import MediaModel
import Synchronization

/// Browses and searches the media servers on the network.
package final class Libraries: Sendable {
    static let searchTime = Duration.seconds(15)

    private let core: Core
    private let artwork: Artwork
    private let shared: Library
    /// The libraries that someone has looked at, whose changes are announced.
    private let followed = Mutex<[String: (facet: ObjectIdentifier, task: Task<Void, Never>)]>([:])
    /// Other libraries' lists that the hub has arranged, so that each page need not fetch them whole.
    private let arranged = Mutex(RecentValues<[LibraryNode]>(capacity: 2, lifetime: .seconds(20)))

    init(core: Core, shared: Library, artwork: Artwork) {
        self.shared = shared
        self.core = core
        self.artwork = artwork
    }

    /// The children of the container with that `id`, or else at that `path`, as the JSON of a `LibraryPage`. An item
    /// lists itself.
    package func browse(
        _ library: String?, id: String?, path: String?, as arrangement: Arrangement = Arrangement(), from start: Int,
        limit: Int
    ) async throws
        -> [UInt8]
    {
        try await using(library) { device, tree in
            let target = id == nil ? try await tree.entry(at: path ?? "") : nil
            if let target, !target.isContainer { return try JSON.encode(page([target], total: 1, of: device, tree)) }
            let container = id ?? target?.id ?? LibraryNode.rootID
            let json = try await children(of: container, as: arrangement, on: device, tree, from: start, limit: limit)
            core.devices.remember(device, as: .library)
            return json
        }
    }

    private func children(
        of id: String, as arrangement: Arrangement, on device: Device, _ tree: LibraryTree, from start: Int, limit: Int
    )
        async throws -> [UInt8]
    {
        // What is wrong with an id is left for the server to say, as any other library's would.
        if let own = own(device),
            let json = await attempt(
                "Browsing", { try await own.children(of: id, as: arrangement, from: start, limit: limit) })
        {
            return json
        }
        guard arrangement.isPlain else {
            let nodes = try await allChildren(of: id, as: arrangement, on: device, tree)
            return try JSON.encode(
                page(Array(nodes.dropFirst(start).prefix(limit)), total: nodes.count, of: device, tree))
        }
        let found = try await tree.browser.children(of: id, from: start, limit: limit)
        return try JSON.encode(page(found.nodes, total: found.total, of: device, tree))
    }

    private func allChildren(of id: String, as arrangement: Arrangement, on device: Device, _ tree: LibraryTree)
        async throws -> [LibraryNode]
    {
        let nodes = try await remembered("\(device.id) children \(id)") { try await tree.children(of: id) }
        return try await computing(size: nodes.count, small: 200) { try arrangement.applied(to: nodes) }
    }

    func remembered(_ key: String, otherwise fetch: () async throws -> [LibraryNode]) async throws -> [LibraryNode] {
        if let known = arranged.withLock({ $0[key] }) { return known }
        let nodes = try await fetch()
        arranged.withLock { $0[key] = nodes }
        return nodes
    }

    /// Where each letter begins in a container. Empty unless, in that order, it goes by a name.
    package func initials(_ library: String?, id: String, order: Arrangement.Order?) async throws -> [Initial] {
        try await using(library) { device, tree in
            if own(device) != nil {
                guard let path = ObjectPath(id.trimmed) else { throw Failure.noObject }
                return try await shared.initials(of: path.object, sort: order?.key)
            }
            guard order != nil else { return [] }
            let arrangement = Arrangement(order: order)
            return Initial.all(
                in: try await allChildren(of: id, as: arrangement, on: device, tree).map(arrangement.name))
        }
    }

    /// The entry with that `id`, or else at that `path`. `artwork` is the address of another library's picture for it.
    package func entry(_ library: String?, id: String?, path: String? = nil) async throws
        -> (entry: LibraryEntry, artwork: String?)
    {
        try await using(library) { device, tree in
            let found = id == nil ? try await tree.entry(at: path ?? "") : nil
            let id = id ?? found?.id ?? LibraryNode.rootID
            if own(device) != nil {
                guard let path = ObjectPath(id.trimmed) else { throw Failure.noObject }
                let object = try await shared.object(path.object)
                return (LibraryEntry(object, in: nil, library: device.id, artwork: artwork), nil)
            }
            let node = if let found { found } else { try await tree.browser.node(id) }
            return (entry(node, of: device, tree), node.artwork)
        }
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
        try Self.check(searchText: text)
        @Sendable func search(_ library: String) async throws -> LibraryPage {
            try await using(library) { device, tree in
                if let own = own(device) { return try await own.search(.words(text), from: start, limit: limit) }
                let found = try await withDeadline(Self.searchTime, waitingFor: device.name) {
                    try await tree.search(text, from: start, limit: limit)
                }
                return page(found.nodes, total: found.total, of: device, tree)
            }
        }
        if let library { return [try await search(library)] }
        await core.devices.discovery.surveyUnlessServing()
        let servers = core.devices.offering(.browse)
        guard !servers.isEmpty else { return [try await search("default")] }
        return await servers.concurrentMap { server in
            do { return try await search(server.id) } catch {
                return LibraryPage(
                    library: server.id, libraryName: server.name, total: nil, entries: [],
                    problem: Failure(error).description)
            }
        }
    }

    package static func check(searchText text: String) throws {
        guard text.trimmed.nonEmpty != nil, text.utf8.count <= 400 else {
            throw Failure(.invalid, "Give 1 to 400 bytes of text to search for.")
        }
    }

    /// What can be played of entries, each given by its id or else its path. For one chapter of a book, `start` is
    /// where in the item it begins.
    package func items(_ library: String?, ids: [String], paths: [String]) async throws -> (
        items: [MediaItem], start: Double?
    ) {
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

    func own(_ device: Device) -> OwnLibrary? {
        guard core.options.isServing, device.id == core.ownLibrary?.id else { return nil }
        return OwnLibrary(library: shared, device: device, artwork: artwork)
    }

    func using<Value>(_ wanted: String?, _ work: (Device, LibraryTree) async throws -> Value) async throws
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

    func entry(_ node: LibraryNode, of device: Device, _ tree: LibraryTree) -> LibraryEntry {
        LibraryEntry(
            id: node.id, title: node.title, container: node.isContainer, library: device.id,
            parent: node.parentID, kind: node.container?.rawValue ?? node.info.kind.rawValue,
            artist: node.info.artist, album: node.info.album, duration: node.info.duration,
            childCount: node.childCount, artwork: artwork.path(for: node.artwork, namedBy: tree.namer),
            picture: node.info.kind == .image ? artwork.path(for: node.forms.first?.url, namedBy: tree.namer) : nil)
    }
}
