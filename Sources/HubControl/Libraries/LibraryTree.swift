import HearthBase
import HearthStore
import HubCore
import MediaModel

/// Walks one library: by path, to gather what a container holds, and to search where the server cannot.
struct LibraryTree: Sendable {
    /// A search by walking ends after this many containers.
    private static let crawlLimit = 300
    private static let containerLimit = 20_000

    let browser: any MediaBrowser

    var namer: Provenance { browser.record.provenance }

    /// The entry with an id, or nil if the server answers that it has none.
    func node(ifAny id: String) async throws -> LibraryNode? {
        do {
            return try await browser.node(id)
        } catch let failure as Failure where !failure.isAboutConnection {
            return nil
        }
    }

    /// The entry at a path of titles such as `Music/Albums/Blue`, or else the one with that id.
    func entry(at path: String) async throws -> LibraryNode {
        var node = LibraryNode(id: LibraryNode.rootID, parentID: "-1", title: browser.record.name, container: .folder)
        var rest = path.split(separator: "/").map(\.trimmed)[...]
        while let first = rest.first {
            let children = node.isContainer ? try await self.children(of: node.id) : []
            // A title may have slashes of its own.
            let titles = Dictionary(children.map { ($0.title.split(separator: "/").map(\.trimmed.folded), $0) }) {
                first, _ in first
            }
            guard let length = (1...min(rest.count, 8)).last(where: { titles[rest.prefix($0).map(\.folded)] != nil }),
                let child = titles[rest.prefix(length).map(\.folded)]
            else {
                // Gerbera answers with its root for an id that it does not know.
                if let byID = try await self.node(ifAny: path), byID.id == path {
                    return byID
                }
                let guess = first.suggestion(among: children.prefix(2_000).map(\.title))
                throw Failure(
                    .notFound, "\(node.title) holds nothing called \"\(first)\".",
                    hint: guess ?? "`hearthcast browse` shows what is there.")
            }
            node = child
            rest = rest.dropFirst(length)
        }
        return node
    }

    /// What can be played of an entry, in the server's order. Servers show a track in several views, so one that an
    /// earlier container had is left out, and so are an album's pictures.
    func items(in entry: LibraryNode) async throws -> [MediaItem] {
        var found = [MediaItem]()
        var seen = Set<String>()
        var listing = Budget.Listing()
        func take(_ nodes: [LibraryNode]) throws {
            let fresh = nodes.compactMap { $0.item(namedBy: namer) }.filter {
                !$0.addresses.contains(where: seen.contains)
            }
            seen.formUnion(fresh.flatMap(\.addresses))
            try listing.add(fresh.lazy.flatMap(\.texts))
            found += fresh
            try PlayQueue.checkRoom(for: found.count, limit: Limits.queueEntries)
        }
        try take([entry])
        let isWhole = try await walk(
            from: entry.isContainer ? [entry.id] : [], limit: Self.containerLimit, mustBeWhole: true, visit: take)
        guard isWhole else {
            throw Failure(
                .limit, "At most \(Self.containerLimit) folders are played at once.", hint: "Choose a smaller one.")
        }
        return found.contains { $0.info.kind == .audio } ? found.filter { $0.info.kind != .image } : found
    }

    func search(_ text: String, from start: Int, limit: Int) async throws -> LibraryNode.Page {
        do {
            return try await browser.search(text, from: start, limit: limit)
        } catch let failure as Failure where failure.kind == .unsupported {
            return try await searchByWalking(text, from: start, limit: limit)
        }
    }

    private func searchByWalking(_ text: String, from start: Int, limit: Int) async throws -> LibraryNode.Page {
        let words = text.folded.split(whereSeparator: \.isWhitespace)
        var found = [LibraryNode]()
        var seen = Set<String>()
        var listing = Budget.Listing()
        let isWhole = try await walk(from: [LibraryNode.rootID], limit: Self.crawlLimit) { nodes in
            for node in nodes {
                let names = node.foldedNames
                if words.allSatisfy(names.contains), seen.insert(node.forms.first?.url ?? node.id).inserted {
                    try listing.add([node.id, names, node.artwork] + node.forms.map(\.url))
                    found.append(node)
                }
            }
        }
        return LibraryNode.Page(Array(found.dropFirst(start).prefix(limit)), total: isWhole ? found.count : nil)
    }

    func children(of id: String) async throws -> [LibraryNode] {
        try await browser.children(of: id, from: 0, limit: Limits.queueEntries + 1).nodes
    }

    /// Visits each container's children once, depth first. False if it gave up at `limit` containers.
    ///
    /// - Parameter mustBeWhole: Whether to give up as soon as there are known to be more.
    private func walk(
        from roots: [String], limit: Int, mustBeWhole: Bool = false, visit: ([LibraryNode]) throws -> Void
    ) async throws -> Bool {
        var pending = roots
        var visited = Set<String>()
        var known = Set(roots)
        var listing = Budget.Listing()
        while let id = pending.popLast() {
            guard visited.insert(id).inserted else { continue }
            guard visited.count <= limit else { return false }
            let children = try await children(of: id)
            try visit(children)
            let containers = children.filter(\.isContainer).map(\.id)
            try listing.add(containers)
            known.formUnion(containers)
            guard known.count <= limit || !mustBeWhole else { return false }
            pending += containers.reversed()
        }
        return true
    }
}

extension MediaItem {
    /// Those by which it is known again. A song may be kept in several formats, each listed by itself too.
    fileprivate var addresses: [String] {
        [form.url] + alternatives.filter { info.kind == .audio && $0.size != nil }.map(\.url)
    }

    /// What takes its memory.
    fileprivate var texts: [String?] {
        var texts: [String?] = [info.title, info.artist, info.album, artwork]
        for file in subtitles { texts.append(file.url) }
        for form in forms { texts += [form.url, form.mimeType, form.dlnaFeatures] }
        return texts
    }
}
