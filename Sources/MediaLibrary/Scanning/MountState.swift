import Glibc
import HearthBase

/// What the shared folders are at present, as far as mounting and unmounting can change it.
enum MountState {
    static func disks(of roots: [String]) -> [Disk] {
        let mounts = Mounts.current
        let holders = roots.map(mounts.disk(holding:))
        return mounts.disks.filter { disk in
            holders.contains { $0 === disk } || roots.contains(where: disk.mountPoint.isInside)
        }
    }

    /// A line for each shared folder and each disk below one. It differs when that is replaced, and is empty while
    /// that is missing or does not answer.
    static func describe(_ roots: [String]) async -> [String: String] {
        let inner = disks(of: roots).map(\.mountPoint).filter { point in roots.contains(where: point.isInside) }
        let lines = await (roots + inner).concurrentMap { place in
            // Any failure makes the line empty.
            (place, (try? await Disk.holding(place).run { identity(of: place) }) ?? "")
        }
        return Dictionary(lines) { $1 }
    }

    private static func identity(of folder: String) -> String {
        var status = stat()
        return stat(folder, &status) == 0 ? "\(status.st_dev) \(status.st_ino) \(status.st_mode)" : ""
    }
}
