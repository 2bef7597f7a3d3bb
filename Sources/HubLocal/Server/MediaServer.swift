import HearthBase
import HearthStore
import HubCore
import MediaLibrary
import MediaModel
import MediaReading

/// The shared folders, as a media server.
package final class MediaServer: Sendable {
    /// What `serve` was told.
    package struct Options: Sendable {
        /// Folders to share, besides those that are remembered.
        package var folders: [String] = []

        package init() {}
    }

    package let library: Library
    package let playlists: Playlists
    private let core: Core

    package init(_ core: Core, options: Options) throws {
        self.core = core
        library = try Library(state: core.store, cacheFolder: core.options.folders.cache)
        if core.options.isServing { try library.checkIndex() }
        if !options.folders.isEmpty { try library.share(options.folders) }
        playlists = Playlists(library: library, settings: core.settings)
    }

    /// Call it first in `main`. Tags and streams are read by copies of this executable, and in one of those it does
    /// not return.
    package static func runReaderIfRequested() {
        TagReaderProcess.runIfRequested()
        ProbeProcess.runIfRequested()
    }

    /// Those of a saved state that no hub has open.
    package static func sharedFolders(in state: Store) throws -> [String] {
        try LibrarySettings(store: state).folders()
    }

    package func status() async throws -> MediaStatus {
        // The scan comes first, so that the totals of one that is said to be over are complete. A lone command does not scan.
        var scan = core.options.isServing ? library.scanStatus : ScanStatus()
        if !core.options.isServing { scan.notice = await diagnose().map(\.message).joined(separator: " ").nonEmpty }
        return MediaStatus(
            library: core.ownLibrary?.id, folders: try library.settings.folders(), tagEncodings: try tagEncodings(),
            roots: try library.settings.roots.all(), scan: scan,
            away: library.disks.filter(\.isAway).map(\.mountPoint), totals: try await library.totals())
    }

    package func share(_ folder: String, tagEncoding: String? = nil) async throws {
        try await offload { try self.library.share([folder], tagEncoding: tagEncoding) }
    }

    /// Those that shared folders name, by their paths.
    package func tagEncodings() throws -> [String: String] { try library.settings.tagEncodings().byFolder }

    package func setTagEncoding(_ name: String, of folder: String) async throws {
        try await offload { try self.library.setTagEncoding(name, of: folder) }
    }

    package func unshare(_ folder: String) async throws { try await offload { try self.library.unshare(folder) } }

    /// Lets browsers choose what is shared beneath a folder, or no longer.
    package func setRoot(_ folder: String, isAllowed: Bool) async throws {
        let roots = library.settings.roots
        try await offload { isAllowed ? try roots.allow(folder) : try roots.disallow(folder) }
        core.events.send(.ownLibraryChanged(updateID: library.updateID))
    }

    package func choices(in folder: String?) async throws -> FolderChoices {
        try await offload { try self.library.settings.roots.choices(in: folder) }
    }

    /// Shares a folder for a browser, or stops to.
    package func choose(_ folder: String, isShared: Bool) async throws {
        try await offload { [library] in
            let roots = library.settings.roots
            if isShared { return try library.share([roots.checked(folder)]) }
            guard try roots.covers(folder), try library.settings.folders().contains(folder) else {
                throw FolderRoots.refusal
            }
            try library.unshare(folder)
        }
    }

    /// Asks the shared folders' disks, and tells of those and any others that are away.
    package func diagnose() async -> [Finding] {
        _ = await library.disks.concurrentMap { disk in await attempt("Asking \(disk.mountPoint)", disk.check) }
        return Mounts.current.disks.filter(\.isAway).map {
            Finding("disks", .problem, $0.absence.message, advice: $0.absence.hint)
        }
    }

    package func rescan() throws { try library.rescan() }

    /// Scans and watches the folders until cancelled.
    package func run() async throws { try await race(library.run, reportProgress, reportChanges) }

    /// Tells browsers of every step, and the terminal every two seconds and at the end.
    private func reportProgress() async {
        var times: (start: ContinuousClock.Instant, lastLine: ContinuousClock.Instant)?
        for await status in library.scanStatuses() {
            core.events.send(.scan(status))
            if status.isScanning {
                let start = times?.start ?? .now
                let lastLine = times?.lastLine ?? .now
                let isDue = lastLine.duration(to: .now) >= .seconds(2)
                if times == nil { Log.note("Scanning the shared folders…") }
                if isDue { Log.note("Scanning: \(status.done) of the \(status.found) files found so far.") }
                times = (start, isDue ? .now : lastLine)
            } else if let start = times.take()?.start,
                let totals = await attempt("Counting the library", library.totals)
            {
                let seconds = Double(start.duration(to: .now).inMilliseconds / 100) / 10
                Log.note("Scanned in \(seconds) s. \(totals.summary)")
            }
        }
    }

    private func reportChanges() async {
        for await update in library.changes() {
            core.events.send(
                update.isOfSavedPlaylist
                    ? .playlistsChanged(updateID: update.id) : .ownLibraryChanged(updateID: update.id))
        }
    }
}

package struct MediaStatus: Codable, Sendable {
    /// The id of the device that is this hub's own library, once the hub has found it.
    package let library: String?
    package let folders: [String]
    /// The encoding of old ID3 tags, for each folder that names one.
    package let tagEncodings: [String: String]
    /// The folders beneath which a browser may choose what is shared.
    package let roots: [String]?
    /// The event `scan` carries each change of this.
    package let scan: ScanStatus
    /// The mount points of the disks that do not answer. `scan.notice` says the same in words.
    package let away: [String]
    package let totals: LibraryTotals
}
