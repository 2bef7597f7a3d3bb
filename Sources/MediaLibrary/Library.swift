import Glibc
import HearthBase
import HearthStore
import MediaModel
import MediaReading

/// The shared folders as a tree to browse and search, with saved playlists. `run` keeps it true to the disk.
package final class Library: Sendable {
    package let playlists: SavedPlaylists
    package let settings: LibrarySettings
    package let thumbnails: Thumbnails

    let index: Index
    let scanner: Scanner
    let updates = Updates()
    let longPages = AsyncLock()
    /// Queries share one connection, so those that wait for it do so without holding a thread.
    private let queries = AsyncLock()

    /// - Parameter cacheFolder: Holds the index and thumbnails, which can be made again.
    package init(state: Store, cacheFolder: String) throws {
        settings = try LibrarySettings(store: state)
        playlists = try SavedPlaylists(store: state) { [updates] in updates.announce([.savedPlaylist($0)]) }
        index = Index(path: cacheFolder + "/index.db")
        let pictures = cacheFolder.absolutePath + "/thumbnails"
        thumbnails = Thumbnails(folder: pictures)
        let rules = ScanRules(
            roots: Self.outermost(try settings.folders()), tagEncodings: try settings.tagEncodings(),
            excluded: pictures, retriesSkipped: true)
        scanner = Scanner(index: index, rules: rules) { [updates] in updates.announce($0.map(ObjectID.collection)) }
    }

    /// Throws if the index is from a newer version or may not be opened. Other trouble passes or is mended by `run`.
    package func checkIndex() throws {
        do { try index.inspect { _ in } } catch let error as StoreError {
            if error.cause == .newer || error.cause == .inaccessible { throw error }
        }
    }

    /// Scans, and then follows changes on the disk until it is cancelled.
    package func run() async { await scanner.run() }

    package var updateID: UInt32 { updates.id }
    package func changes() -> AsyncStream<LibraryUpdate> { updates.broadcast.subscribe() }

    package var scanStatus: ScanStatus { scanner.status }
    /// The present status, and then each new one.
    package func scanStatuses() -> AsyncStream<ScanStatus> { scanner.statuses.subscribe(startingWith: scanner.status) }

    /// Shares folders from now on, also after restarts: all of them, or none. One that is shared already may be missing
    /// for the moment, and any may be on a disk that is away. It blocks.
    ///
    /// - Parameter tagEncoding: That of their old ID3 tags. Without one, a folder keeps what it has.
    package func share(_ paths: [String], tagEncoding: String? = nil) throws {
        let encoding = try tagEncoding.map(TagEncodings.checked)
        let known = try settings.folders()
        func shared(_ path: String) -> String? { known.first { $0 == path || $0 + "/" == path } }
        let folders = try paths.map {
            try shared($0) ?? shared($0.absolutePath) ?? Self.checked(folder: $0.absolutePath)
        }
        guard encoding != nil || !folders.allSatisfy(known.contains) else { return }
        try settings.add(folders: folders, tagEncoding: encoding)
        try rescan()
    }

    /// Names the encoding of old ID3 tags in a folder that is shared already. It blocks.
    package func setTagEncoding(_ name: String, of path: String) throws {
        guard try settings.folders().contains(path) else { throw Self.notShared(path) }
        try share([path], tagEncoding: name)
    }

    private static func notShared(_ path: String) -> Failure {
        Failure(.notFound, "\(path) is not a shared folder.", hint: "`hearthcast media` lists them.")
    }

    private static func checked(folder path: String) throws -> String {
        do {
            try Disk.holding(path).runBlocking {
                guard let folder = opendir(path) else {
                    throw Failure(
                        errno: errno, doing: "share \(path)", hint: "Name a folder that the hub's user can read.")
                }
                closedir(folder)
            }
        } catch let failure as Failure where failure.kind == .unavailable {
            Log.note("\(path) will be scanned once its disk answers.")
        }
        return path.withoutSpareSlashes
    }

    /// It blocks.
    package func unshare(_ path: String) throws {
        let plain = path.withoutSpareSlashes
        guard try settings.remove(folder: plain) || settings.remove(folder: path.realPath ?? path) else {
            throw Self.notShared(path)
        }
        try rescan()
    }

    /// The disks that hold shared folders, or are mounted inside them.
    package var disks: [Disk] { MountState.disks(of: scanner.rules.roots) }

    /// Looks at every file again, including those that could not be read before.
    package func rescan() throws {
        scanner.rescan(roots: Self.outermost(try settings.folders()), tagEncodings: try settings.tagEncodings())
    }

    /// Throws `notFound` if there is no such object.
    package func object(_ id: ObjectID) async throws -> LibraryObject {
        guard let object = try await objects([id]).first else { throw Failure.noObject }
        return object
    }

    /// Those of `ids` that exist, in order.
    package func objects(_ ids: [ObjectID]) async throws -> [LibraryObject] { try await query { try $0.objects(ids) } }

    /// Throws `notFound` if there is no such object, and `invalid` if it is not a container.
    package func browse(_ id: ObjectID, sort: [SortKey] = [], from start: Int = 0, count: Int = .max) async throws
        -> LibraryPage
    {
        try await objects(in: .children(of: id, sort: sort), from: start, count: count)
    }

    package func search(
        _ filter: Filter, in scope: ObjectID = .view(.root), sort: [SortKey] = [], from start: Int = 0,
        count: Int = .max
    ) async throws -> LibraryPage {
        try await objects(in: .search(filter, in: scope, sort: sort), from: start, count: count)
    }

    /// Runs `body`, and again for as long as it asks for playlist files that it has not had.
    func query<Value: Sendable>(
        readingPlaylistsWith reader: @escaping PlaylistFiles.Reader = PlaylistFiles.read,
        _ body: @escaping @Sendable (Catalog) throws -> Value
    ) async throws -> Value {
        let files = PlaylistFiles()
        while true {
            let outcome = try await queries.withLock {
                try await offload { [self] in
                    let cache = updates.cache.view(beside: files)
                    return Result {
                        try index.read {
                            try body(Catalog(database: $0, saved: playlists, playlistFiles: files, cache: cache))
                        }
                    }
                }
            }
            if files.isComplete { return try outcome.get() }
            try await files.readWanted(with: reader)
        }
    }

    private func objects(in listing: Listing, from start: Int, count: Int) async throws -> LibraryPage {
        try await query { catalog in
            let ids = try catalog.ids(in: listing)
            return LibraryPage(objects: try catalog.objects(ids.stretch(from: start, count: count)), total: ids.count)
        }
    }

    /// A folder inside another shared one is scanned as part of that.
    private static func outermost(_ folders: [String]) -> [String] {
        folders.filter { folder in !folders.contains { $0 != folder && folder.isInside($0) } }
    }
}
