import CSystem
import Glibc
import HearthBase
import HearthNet
import Synchronization

/// A folder to look at again, with or without the folders that are already known below it.
struct ScanJob: Hashable, Sendable {
    let path: String
    let isDeep: Bool
}

/// Learns from inotify which folders have changed.
final class FolderWatcher: Sendable {
    private static let events = UInt32(
        IN_CREATE | IN_CLOSE_WRITE | IN_ATTRIB | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_ONLYDIR | IN_DONT_FOLLOW)
    /// NFS, SMB in three versions, and 9P: changes that other machines make there raise no events.
    private static let networkFileSystems: Set<UInt32> = [0x6969, 0x517B, 0xFF53_4D42, 0xFE53_4D42, 0x0102_1997]

    private let descriptor: Descriptor?
    private let state = Mutex((folders: [Int32: String](), shortfall: String?.none))

    init() {
        let number = inotify_init1(O_CLOEXEC)
        descriptor = number < 0 ? nil : Descriptor(taking: number)
    }

    /// Why some changes will go unnoticed, if they will.
    var shortfall: String? { state.withLock { $0.shortfall } }

    /// Call it before a scan of everything, which will find the shortfall again if it lasts.
    func clearShortfall() { state.withLock { $0.shortfall = nil } }

    /// It blocks on the folder's disk.
    func watch(_ folder: String) {
        var system = statfs()

        let isRemote =
            statfs(folder, &system) == 0 && Self.networkFileSystems.contains(UInt32(truncatingIfNeeded: system.f_type))
        // Running out of watches is reported below, and an unreadable folder by the scan.
        let outcome = try? descriptor?.callBlocking { inotify_add_watch($0, folder, Self.events) }
        let watch = outcome.flatMap { $0.result < 0 ? nil : $0.result }
        let isOutOfWatches = descriptor == nil || watch == nil && outcome?.errno == ENOSPC
        state.withLock { state in
            if let watch { state.folders[watch] = folder }
            if isRemote { state.shortfall = "A shared folder is on the network, where changes raise no events." }
            if isOutOfWatches {
                state.shortfall = "The system has run out of inotify watches (raise fs.inotify.max_user_watches)."
            }
        }
    }

    func forget(under folders: [String]) {
        guard !folders.isEmpty else { return }
        let gone = Set(folders)
        state.withLock { state in
            for (watch, path) in state.folders where path.lineage.contains(where: gone.contains) {
                state.folders[watch] = nil
                // The kernel has already dropped the watch of a deleted folder.
                _ = try? descriptor?.call("stop watching") { inotify_rm_watch($0, watch) }
            }
        }
    }

    /// Reports changes until it is cancelled. Nil means that events were lost and anything may have changed.
    func run(report: (ScanJob?) -> Void) async {
        // Reading from inotify fails only when cancelled.
        while let bytes = try? await descriptor?.read() {
            var rest = bytes[...]
            while rest.count >= MemoryLayout<inotify_event>.size {
                let event = rest.withUnsafeBytes { $0.loadUnaligned(as: inotify_event.self) }
                rest = rest.dropFirst(MemoryLayout<inotify_event>.size)
                handle(
                    event, name: String(decoding: rest.prefix(Int(event.len)).prefix { $0 != 0 }, as: UTF8.self), report
                )
                rest = rest.dropFirst(Int(event.len))
            }
        }
    }

    private func handle(_ event: inotify_event, name: String, _ report: (ScanJob?) -> Void) {
        func has(_ flag: Int32) -> Bool { event.mask & UInt32(flag) != 0 }
        if has(IN_Q_OVERFLOW) { return report(nil) }
        let folder = state.withLock {
            has(IN_IGNORED) ? $0.folders.removeValue(forKey: event.wd) : $0.folders[event.wd]
        }
        guard let folder, !Litter.includes(name) else { return }
        report(ScanJob(path: folder, isDeep: false))
        // What lies in a folder of subtitles, or in one inside that, belongs to the videos beside it, as scans do to an album.
        for inner in folder.lineage.prefix(2)
        where SubtitleFinder.isSubtitleFolder(inner.fileName) || Companions.holdsScans(inner.fileName) {
            let owner = inner.parentFolder
            if state.withLock({ $0.folders.values.contains(owner) }) { report(ScanJob(path: owner, isDeep: false)) }
        }
        // The folder may have taken the place of another of the same name. One with a dot may be a program's, which
        // only the listing of its parent can tell.
        if has(IN_ISDIR), !name.isEmpty, !FolderListing.hasDotFirst(name) {
            report(ScanJob(path: folder.appending(component: name), isDeep: true))
        }
    }
}
