import FoundationEssentials
import Glibc
import HearthBase
import HubCore
import MediaModel
import Synchronization

/// Files that browsers send to be played. Each is kept while it is in a queue, and for a day at most.
package final class Uploads: Sendable {
    /// For all files together.
    package static let capacity = 2 * Limits.uploadBytes
    private static let lifetime = 86_400.0

    /// One file on its way in. It is safe from sweeping until this is dropped, and then stays only if it was queued.
    package final class Incoming: Sendable {
        package let path: String
        private let uploads: Uploads
        /// Opened by the first piece.
        private let descriptor = Mutex<Int32?>(nil)

        fileprivate init(path: String, uploads: Uploads) {
            self.path = path
            self.uploads = uploads
        }

        deinit {
            if let number = descriptor.withLock({ $0 }) { Disk.holding(path).runLater { close(number) } }
            uploads.state.withLock { _ = $0.arriving.remove(path.parentFolder) }
            uploads.sweepSoon()
        }

        @Sendable package func write(_ bytes: [UInt8]) async throws {
            try uploads.reserve(bytes.count)
            try await Disk.holding(path).run { [self] in
                guard writeAll(bytes, to: try descriptor.withLock { try opened(&$0) }) else {
                    throw Failure(errno: errno, doing: "keep the upload", hint: "Free some space on the hub's disk.")
                }
            }
        }

        private func opened(_ descriptor: inout Int32?) throws -> Int32 {
            if let descriptor { return descriptor }
            try FileManager.default.createDirectory(atPath: path.parentFolder, withIntermediateDirectories: true)
            uploads.findRealFolder()
            let number = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
            guard number >= 0 else { throw Failure(errno: errno, doing: "keep the upload") }
            descriptor = number
            return number
        }
    }

    private let folder: String
    /// With its links followed, once it exists.
    private let realFolder: Mutex<String>
    private let casts: CastFiles
    private let state = Mutex((arriving: Set<String>(), used: 0))
    private let sweeps = Broadcast<Void>()

    init(folder: String, casts: CastFiles) {
        self.folder = folder
        realFolder = Mutex(folder)
        self.casts = casts
    }

    /// - Parameter path: A real path, as queues have them.
    func holds(_ path: String) -> Bool { path.isInside(realFolder.withLock { $0 }) }

    /// - Parameter name: The file's name on the sender's side, which gives its type and its title.
    package func begin(name: String) throws -> Incoming {
        guard let type = MediaType(path: name) else {
            throw Failure(
                .unsupported, "\(name) is not a kind of file that can be played.",
                hint: "Choose a photo, a video or a song.")
        }
        let stem =
            String(decoding: name.fileStem.printable.utf8.prefix(120), as: UTF8.self).drop { $0 == "." }.nonEmpty
            ?? "upload"
        let own = "\(folder)/\([UInt8].random(count: 8).hex)"
        state.withLock { _ = $0.arriving.insert(own) }
        return Incoming(path: "\(own)/\(stem).\(type.fileExtension)", uploads: self)
    }

    func sweepSoon() { sweeps.send(()) }

    /// Removes what is no longer needed: at the start, on request and every hour.
    func run() async {
        while !Task.isCancelled {
            let requests = sweeps.subscribe(keeping: 1)
            await attempt("Removing old uploads") { try await Disk.holding(folder).run(sweep) }
            await requests.waitForNext(atMost: .seconds(3600))
        }
    }

    private func reserve(_ count: Int) throws {
        try state.withLock { state in
            guard state.used + count <= Self.capacity else {
                throw Failure(
                    .limit, "The hub keeps at most \(Limits.describe(bytes: Self.capacity)) of uploads.",
                    hint: "Clear the queues that hold earlier ones.")
            }
            state.used += count
        }
    }

    /// It blocks.
    @discardableResult
    private func findRealFolder() -> String {
        let real = folder.realPath ?? folder
        realFolder.withLock { $0 = real }
        return real
    }

    private func sweep() throws {
        let files = FileManager.default
        // In this order, a file that arrives or is queued meanwhile is in one of the two sets, or not yet listed.
        let names = try files.contentsOfDirectory(atPath: folder)
        let arriving = state.withLock { $0.arriving }
        let queued = Set(try casts.sharedPaths(in: findRealFolder()).map(\.parentFolder.fileName))
        var used = 0
        for name in names {
            let own = "\(folder)/\(name)"
            // A folder that is empty or cannot be read counts as old.
            let file = (try? files.contentsOfDirectory(atPath: own).first).flatMap {
                name in attempt("Opening an upload") { try OpenFile(path: "\(own)/\(name)") }
            }
            let isFresh = Date.now.timeIntervalSince1970 - Double(file?.modified ?? 0) < Self.lifetime
            let isInUse = queued.contains(name) && isFresh
            if arriving.contains(own) || isInUse {
                used += file?.size ?? 0
            } else {
                attempt("Removing an upload") { try files.removeItem(atPath: own) }
            }
        }
        state.withLock { $0.used = used }
    }
}
