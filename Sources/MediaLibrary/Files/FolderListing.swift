import Glibc
import HearthBase
import MediaModel

/// What one folder holds, less hidden files and the litter of file servers. Links are not followed.
struct FolderListing: Sendable {
    struct Entry: Sendable {
        enum Kind { case file, folder, link }

        let name: String
        let kind: Kind
        let size: Int
        /// In seconds since 1970.
        let modified: Int
        /// When the file was last written, moved or given other permissions, in nanoseconds since 1970.
        let changed: Int
    }

    private static let litter: Set = ["@eaDir", "#recycle", "$RECYCLE.BIN", "System Volume Information", "lost+found"]

    private(set) var entries: [Entry] = []
    /// Entries that had to be left out, by name, with the reason.
    private(set) var skipped: [(name: String, reason: String)] = []

    /// It blocks, for no longer than it takes to find that the disk is away.
    init(path: String) throws(Failure) {
        let mounts = Mounts.current
        do {
            self = try mounts.disk(holding: path).runBlocking { try FolderListing(reading: path, mounts: mounts) }
        } catch {
            throw Failure(error)
        }
    }

    private init(reading path: String, mounts: Mounts) throws(Failure) {
        guard let folder = opendir(path) else { throw Failure(errno: errno, doing: "read the folder") }
        defer { closedir(folder) }
        let nameOffset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
        while true {
            errno = 0
            guard let record = readdir(folder) else { break }
            let name = UnsafeRawPointer(record).advanced(by: nameOffset).assumingMemoryBound(to: CChar.self)
            let mayBeFolder = record.pointee.d_type != DT_REG
            add(name, in: dirfd(folder)) { mayBeFolder && mounts.disk(mountedAt: path.appending(component: $0)) != nil }
        }
        guard errno == 0 else { throw Failure(errno: errno, doing: "read the folder") }
    }

    static func isIgnored(_ name: String) -> Bool { name.utf8.first == UInt8(ascii: ".") || litter.contains(name) }

    private mutating func add(_ rawName: UnsafePointer<CChar>, in folder: Int32, isMountPoint: (String) -> Bool) {
        guard rawName.pointee != UInt8(ascii: ".") else { return }
        guard let name = String(validatingCString: rawName) else {
            return skipped.append((String(cString: rawName), "Its name is not UTF-8. Rename it."))
        }
        // Looking at it would ask the other disk, which may be away.
        if isMountPoint(name), MediaType(path: name) == nil {
            if !Self.litter.contains(name) {
                entries.append(Entry(name: name, kind: .folder, size: 0, modified: 0, changed: 0))
            }
            return
        }
        var status = stat()
        guard fstatat(folder, rawName, &status, AT_SYMLINK_NOFOLLOW) == 0 else {
            if errno != ENOENT { skipped.append((name, Failure(errno: errno, doing: "read it").message)) }
            return
        }
        let kind: Entry.Kind
        switch status.st_mode & S_IFMT {
        case S_IFREG: kind = .file
        case S_IFLNK: kind = .link
        case S_IFDIR where !Self.litter.contains(name): kind = .folder
        default: return
        }
        let changed = status.st_ctim.tv_sec &* 1_000_000_000 &+ status.st_ctim.tv_nsec
        entries.append(
            Entry(name: name, kind: kind, size: status.st_size, modified: status.st_mtim.tv_sec, changed: changed))
    }
}
