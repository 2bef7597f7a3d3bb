import FoundationEssentials
import Glibc

/// Follows the links in a path, asking each disk on the way only for its own part. The C library's `realpath` would
/// take a thread of one disk into a hang on another.
private struct LinkWalk: Sendable {
    private static let mostLinks = 40

    private let given: String
    private let mounts = Mounts.current
    private(set) var resolved = "/"
    private(set) var disk: Disk
    /// The components that are still to come, the next one last.
    private var rest: [String]
    private var links = 0

    init(_ path: String) throws(Failure) {
        guard !path.isEmpty else { throw Failure(errno: ENOENT, doing: "open a file without a name") }
        given = path
        rest = path.fromCurrentFolder.pathComponents.reversed()
        disk = mounts.disk(holding: "/")
    }

    var isFinished: Bool { rest.isEmpty }
    /// The path with the links followed that have been met so far.
    var path: String { rest.reversed().reduce(resolved) { $0.appending(component: $1) } }

    /// Goes on until the path ends or leaves `disk`. It blocks on that disk.
    func advanced() throws(Failure) -> LinkWalk {
        var walk = self
        while walk.disk === disk, let name = walk.rest.popLast() { try walk.enter(name) }
        return walk
    }

    private mutating func enter(_ name: String) throws(Failure) {
        guard name != "." else { return }
        guard name != ".." else { return move(to: resolved.parentFolder) }
        let next = resolved.appending(component: name)
        if let other = mounts.disk(mountedAt: next) {
            resolved = next
            disk = other
        } else if let target = String(targetOfLink: next) {
            links += 1
            guard links <= Self.mostLinks else { throw Failure(.invalid, "\(given) is a loop of links.") }
            rest += target.pathComponents.reversed()
            if target.utf8.first == UInt8(ascii: "/") { move(to: "/") }
        } else {
            // EINVAL says that it is there, and is no link.
            guard errno == EINVAL else { throw Failure(errno: errno, doing: "open \(given)") }
            resolved = next
        }
    }

    private mutating func move(to path: String) {
        resolved = path
        disk = mounts.disk(holding: path)
    }
}

extension String {
    /// The absolute path with every link followed. It throws `notFound` if nothing is there, `invalid` for a loop of
    /// links, and `unavailable` if a disk on the way is away.
    package func resolvingLinks() async throws -> String {
        var walk = try LinkWalk(self)
        while !walk.isFinished { walk = try await walk.disk.run { [walk] in try walk.advanced() } }
        return walk.resolved
    }

    /// The same for code that may block.
    package func resolvingLinksBlocking() throws -> String {
        var walk = try LinkWalk(self)
        while !walk.isFinished { walk = try walk.disk.runBlocking { [walk] in try walk.advanced() } }
        return walk.resolved
    }

    /// The real path, or nil if there is none. It blocks.
    package var realPath: String? {
        // The callers have no use for the reason.
        try? resolvingLinksBlocking()
    }

    /// The real path or, for what does not exist, the path from the current folder. Links are followed up to a disk that
    /// is away, so that the result is known to be on it. It blocks.
    package var absolutePath: String {
        guard var walk = try? LinkWalk(self) else { return fromCurrentFolder }
        do {
            while !walk.isFinished { walk = try walk.disk.runBlocking { [walk] in try walk.advanced() } }
            return walk.resolved
        } catch {
            return Failure(error).kind == .unavailable ? walk.path : fromCurrentFolder
        }
    }

    package var fromCurrentFolder: String {
        utf8.first == UInt8(ascii: "/") || isEmpty
            ? self : FileManager.default.currentDirectoryPath.appending(component: self)
    }

    /// Where an open file is now. The kernel knows without asking its disk.
    package init?(pathOfDescriptor descriptor: Int32) { self.init(targetOfLink: "/proc/self/fd/\(descriptor)") }

    /// With nil, `errno` says why.
    fileprivate init?(targetOfLink path: String) {
        let target: String? = withUnsafeTemporaryAllocation(of: CChar.self, capacity: Int(PATH_MAX)) { buffer in
            guard let start = buffer.baseAddress, case let count = readlink(path, start, buffer.count), count > 0
            else { return nil }
            return String(decoding: UnsafeRawBufferPointer(start: start, count: count), as: UTF8.self)
        }
        guard let target else { return nil }
        self = target
    }
}
