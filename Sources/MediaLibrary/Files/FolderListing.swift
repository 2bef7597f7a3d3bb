import Glibc
import HearthBase
import MediaModel

/// What one folder holds, less the systems' own litter. Links are not followed.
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
        /// By its name; nil for a folder and for what is not media.
        var type: MediaType?

        /// Differs whenever the file does, even if a tag editor has kept its size and its modification time.
        var stamp: Int { (changed &* 31 &+ modified) &* 31 &+ size }
    }

    private(set) var entries: [Entry] = []
    /// Entries that had to be left out, by name, with the reason.
    private(set) var skipped: [(name: String, reason: String)] = []
    private(set) var litterCount = 0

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
        if entries.contains(where: { Self.hasDotFirst($0.name) && Litter.isSignOfHome($0.name) }) {
            litterCount += entries.count { Self.hasDotFirst($0.name) }
            entries.removeAll { Self.hasDotFirst($0.name) }
        }
    }

    /// Nothing, for a folder that cannot be listed. It blocks.
    static func entries(in folder: String) -> [Entry] {
        attempt("Listing \(folder)") { try FolderListing(path: folder).entries } ?? []
    }

    static func hasDotFirst(_ name: String) -> Bool { name.utf8.first == UInt8(ascii: ".") }

    private mutating func add(_ rawName: UnsafePointer<CChar>, in folder: Int32, isMountPoint: (String) -> Bool) {
        guard let name = String(validatingCString: rawName) else {
            return skipped.append((String(cString: rawName), "Its name is not UTF-8. Rename it."))
        }
        guard name != ".", name != ".." else { return }
        guard !Litter.includes(name) else { return litterCount += 1 }
        let type = MediaType(path: name)
        // Looking at it would ask the other disk, which may be away.
        if type == nil, isMountPoint(name) {
            return entries.append(Entry(name: name, kind: .folder, size: 0, modified: 0, changed: 0))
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
        case S_IFDIR: kind = .folder
        default: return
        }
        let changed = status.st_ctim.tv_sec &* 1_000_000_000 &+ status.st_ctim.tv_nsec
        entries.append(
            Entry(
                name: name, kind: kind, size: status.st_size, modified: status.st_mtim.tv_sec, changed: changed,
                type: kind == .folder ? nil : type))
    }
}
