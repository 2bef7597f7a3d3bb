import CTags
import Glibc
import HearthBase

/// What the shared folders are at present, as far as mounting and unmounting can change it.
enum MountState {
    /// Lines that differ whenever a shared folder comes, goes or is replaced, or a disk below one is mounted,
    /// stops answering or answers again.
    static func describe(_ roots: [String]) -> [String] {
        guard !roots.isEmpty else { return [] }
        var lines = roots.map { root in
            var status = stat()
            return stat(root, &status) == 0 ? "\(status.st_dev) \(status.st_ino) \(status.st_mode)" : ""
        }
        guard let table = setmntent("/proc/self/mounts", "re") else { return lines }
        defer { endmntent(table) }
        var entry = mntent()
        withUnsafeTemporaryAllocation(of: CChar.self, capacity: 16_384) { buffer in
            while getmntent_r(table, &entry, buffer.baseAddress, Int32(buffer.count)) != nil {
                let place = String(cString: entry.mnt_dir)
                var status = stat()
                if roots.contains(where: place.isInside) { lines.append("\(place) \(stat(place, &status))") }
            }
        }
        return lines
    }
}
