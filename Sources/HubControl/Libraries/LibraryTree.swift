import HearthNet
import MediaLibrary
import UPnPKit

/// Walks one library: by path, to gather what a container holds, and to search where the server cannot.
struct LibraryTree: Sendable {
    /// A search by walking ends after this many containers.
    private static let crawlLimit = 300
    private static let containerLimit = 20_000

    let browser: any Facet & MediaBrowser

    /// Whether an entry may point there. Only a server on this machine may name this machine's loopback interface.
    func allows(_ address: WebAddress) -> Bool {
        !address.isLoopback || IPv4Address(browser.record.address)?.isLoopback == true
    }

    /// The entry at a path of titles such as `Music/Albums/Blue`, or else the one with that id.
    func entry(at path: String) async throws -> DIDLObject {
        var object = DIDLObject(
            id: DirectoryClient.root, parentID: "-1", title: browser.record.name, upnpClass: DIDLClass.container)
        var rest = path.split(separator: "/").map(\.trimmed)[...]
        while let first = rest.first {
            let children = object.isContainer ? try await self.children(of: object.id) : []
            // A title may have slashes of its own.
            let titles = Dictionary(children.map { ($0.title.split(separator: "/").map(\.trimmed.folded), $0) }) {
                first, _ in first
            }
            guard let length = (1...min(rest.count, 8)).last(where: { titles[rest.prefix($0).map(\.folded)] != nil }),
                let child = titles[rest.prefix(length).map(\.folded)]
            else {
                // Gerbera answers with its root for an id that it does not know.
                if let byID = try await unlessRefused({ try await browser.object(path) }), byID.id == path {
                    return byID
                }
                let guess = first.closest(among: children.prefix(2_000).map(\.title)).map { "Did you mean \($0)?" }
                throw Failure(
                    .notFound, "\(object.title) holds nothing called \"\(first)\".",
                    hint: guess ?? "`hearthcast browse` shows what is there.")
            }
            (object, rest) = (child, rest.dropFirst(length))
        }
        return object
    }

    /// What can be played of an entry, in the server's order. Servers show a track in several views, so one that an
    /// earlier container had is left out, and so are an album's pictures.
    func items(in entry: DIDLObject) async throws -> [MediaItem] {
        var (found, seen) = ([MediaItem](), Set<String>())
        func take(_ objects: [DIDLObject]) throws {
            let fresh = objects.filter { !$0.isContainer }.compactMap { MediaItem($0, isAllowed: allows) }.filter {
                !seen.contains($0.origin)
            }
            seen.formUnion(fresh.map(\.origin))
            found += fresh
            try PlayQueue.checkRoom(for: found.count, limit: Limits.queueEntries)
        }
        try take([entry])
        let isWhole = try await walk(from: entry.isContainer ? [entry.id] : [], limit: Self.containerLimit, visit: take)
        guard isWhole else {
            throw Failure(
                .limit, "At most \(Self.containerLimit) folders are played at once.", hint: "Choose a smaller one.")
        }
        return found.contains { $0.track.kind == .audio } ? found.filter { $0.track.kind != .image } : found
    }

    func search(_ text: String, from start: Int, limit: Int) async throws -> (objects: [DIDLObject], total: Int?) {
        if let page = try await browser.search(text, from: start, limit: limit) { return (page.objects, page.total) }
        let words = text.folded.split(whereSeparator: \.isWhitespace)
        var (found, seen) = ([DIDLObject](), Set<String>())
        let isWhole = try await walk(from: [DirectoryClient.root], limit: Self.crawlLimit) { objects in
            for object in objects {
                let names = [object.title, object.artist, object.album].compactMap(\.self).joined(separator: " ").folded
                if words.allSatisfy(names.contains), seen.insert(object.resources.first?.url ?? object.id).inserted {
                    found.append(object)
                }
            }
        }
        return (Array(found.dropFirst(start).prefix(limit)), isWhole ? found.count : nil)
    }

    private func children(of id: String) async throws -> [DIDLObject] {
        try await browser.children(of: id, from: 0, limit: Limits.queueEntries + 1).objects
    }

    /// Visits each container's children once, depth first. False if it gave up at `limit` containers.
    private func walk(from roots: [String], limit: Int, visit: ([DIDLObject]) throws -> Void) async throws -> Bool {
        var (pending, visited) = (roots, Set<String>())
        while let id = pending.popLast() {
            guard visited.insert(id).inserted else { continue }
            guard visited.count <= limit else { return false }
            let children = try await children(of: id)
            try visit(children)
            pending += children.filter(\.isContainer).map(\.id).reversed()
        }
        return true
    }
}
