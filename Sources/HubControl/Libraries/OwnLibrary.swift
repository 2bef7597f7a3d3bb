import HearthBase
import HubCore
import MediaLibrary
import MediaModel

/// The hub's own library, asked directly: it needs no SOAP, and knows more than DIDL can say.
struct OwnLibrary: Sendable {
    let library: Library
    let device: Device
    let artwork: Artwork

    /// A stretch of a container's children, as the JSON of a `LibraryPage`.
    func children(of id: String, as arrangement: Arrangement, from start: Int, limit: Int) async throws -> [UInt8] {
        guard let path = ObjectPath(id.trimmed) else { throw Failure.noObject }
        var style = PageStyle(name: "JSON \(device.id)", container: path.text, separator: UInt8(ascii: ",")) {
            try JSON.encode(entry($0, in: path.text))
        }
        // The id of another site's picture is forgotten unless it is handed out again.
        style.isLasting = { if case .link = $0 { false } else { true } }
        let page = try await library.page(
            of: arrangement.listing(of: path.object), from: start, count: limit, in: style)
        // Keys are sorted, so the entries come first, and the first bracket is theirs.
        var json = try JSON.encode(self.page([], total: page.total))
        json.insert(contentsOf: page.bytes, at: json.firstIndex(of: UInt8(ascii: "]")) ?? 0)
        return json
    }

    /// An entry's ancestors below the root, and then the entry itself.
    func trail(to id: String) async throws -> [LibraryEntry] {
        var trail: [LibraryEntry] = []
        var next = id.trimmed
        while next != LibraryNode.rootID, trail.count < 16 {
            guard let path = ObjectPath(next) else { throw Failure.noObject }
            let step = entry(try await library.object(path.object), in: path.container)
            trail.insert(step, at: 0)
            next = step.parent
        }
        return trail
    }

    func search(_ filter: Filter, from start: Int, limit: Int) async throws -> HubControl.LibraryPage {
        let found = try await library.search(filter, from: start, count: limit)
        return page(found.objects.map { entry($0, in: nil) }, total: found.total)
    }

    /// The items with each run of a book's chapters replaced by its file, which is what resumes where it was left.
    /// If they are just one chapter, `start` is where that begins.
    func wholeBooks(in items: [MediaItem], item: (_ id: String) async throws -> MediaItem?) async throws
        -> (items: [MediaItem], start: Double?)
    {
        let files = items.map(\.sharedFile)
        let chapters = try await library.chapters(among: files.compactMap(\.self))
        let books = files.map { $0.flatMap { chapters[$0]?.file } }
        let spoken = try await library.spokenFiles(among: files.compactMap(\.self)).union(chapters.values.map(\.file))
        var whole: [MediaItem] = []
        for place in items.indices {
            guard let book = books[place] else {
                whole.append(items[place])
                continue
            }
            guard place == 0 || books[place - 1] != book else { continue }
            whole.append(try await item(ObjectID.file(book).description) ?? items[place])
        }
        let marked = whole.map { item in
            var item = item
            if let file = item.sharedFile { item.isPartOfBook = spoken.contains(file) }
            return item
        }
        return (marked, items.count == 1 ? chapters.first?.value.start : nil)
    }

    private func entry(_ object: LibraryObject, in container: String?) -> LibraryEntry {
        LibraryEntry(object, in: container, library: device.id, artwork: artwork)
    }

    private func page(_ entries: [LibraryEntry], total: Int) -> HubControl.LibraryPage {
        HubControl.LibraryPage(
            library: device.id, libraryName: device.name, total: total, entries: entries, problem: nil)
    }
}

extension MediaItem {
    fileprivate var sharedFile: Int? { if case .sharedFile(let id) = ref.target { id } else { nil } }
}
