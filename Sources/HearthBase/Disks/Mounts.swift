import Glibc
import Synchronization

/// What is mounted where, at one moment. The kernel's table is read, and no disk is touched.
package struct Mounts: Sendable {
    private static let table = open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC)
    private static let latest = Mutex<Mounts?>(nil)
    private static let system = Disk(mountPoint: "/")

    /// By mount point. A disk that is mounted again has a new id, and so new threads.
    private var mounted: [String: (id: Substring, disk: Disk)] = [:]

    package static var current: Mounts {
        latest.withLock { latest in
            var change = pollfd(fd: table, events: Int16(POLLPRI), revents: 0)
            if poll(&change, 1, 0) == 0, let latest { return latest }
            let fresh = Mounts(table: readTable(), following: latest)
            latest = fresh
            return fresh
        }
    }

    /// - Parameter table: In the form of `/proc/self/mountinfo`.
    init(table: String, following former: Mounts?) {
        for line in table.utf8.split(separator: 0x0A) {
            let fields = line.split(separator: 0x20, maxSplits: 5).map(Substring.init)
            guard fields.count > 4, case let point = Self.unescaped(fields[4]), point != "/" else { continue }
            let known = former?.mounted[point].flatMap { $0.id == fields[0] ? $0.disk : nil }
            mounted[point] = (fields[0], known ?? Disk(mountPoint: point))
        }
    }

    /// In order of mount point.
    package var disks: [Disk] { [Self.system] + mounted.values.map(\.disk).sorted { $0.mountPoint < $1.mountPoint } }

    package func disk(mountedAt path: String) -> Disk? { mounted[path]?.disk }

    /// - Parameter path: A real path.
    package func disk(holding path: String) -> Disk {
        path.lineage.lazy.compactMap(disk(mountedAt:)).first ?? Self.system
    }

    private static func readTable() -> String {
        lseek(table, 0, SEEK_SET)
        return readAll(from: table)
    }

    /// The kernel writes white space and backslashes as `\040` and the like.
    private static func unescaped(_ field: Substring) -> String {
        var rest = Array(field.utf8)[...]
        var bytes: [UInt8] = []
        while let byte = rest.popFirst() {
            let escaped = byte == 0x5C ? UInt8(String(decoding: rest.prefix(3), as: UTF8.self), radix: 8) : nil
            if escaped != nil { rest = rest.dropFirst(3) }
            bytes.append(escaped ?? byte)
        }
        return String(decoding: bytes, as: UTF8.self)
    }
}

extension Disk {
    /// - Parameter path: A real path.
    package static func holding(_ path: String) -> Disk { Mounts.current.disk(holding: path) }

    /// The disk of an open file.
    package static func holding(descriptor: Int32) -> Disk { holding(String(pathOfDescriptor: descriptor) ?? "/") }
}
