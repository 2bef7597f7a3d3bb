import HearthNet
import MediaLibrary

/// The shared folders, as a media server.
package final class ServerArea: Area {
    /// What `serve` was told.
    package struct Options: Sendable {
        /// Folders to share, besides those that are remembered.
        package var folders: [String] = []
    }

    /// What the event `library` says.
    private struct Change: Encodable {
        let updateID: UInt32
    }

    package let library: Library
    private let core: Core
    private let hosting: HostingArea

    init(_ core: Core, options: Options, hosting: HostingArea) throws {
        (self.core, self.hosting) = (core, hosting)
        library = try Library(state: core.store, cacheFolder: core.options.folders.cache)
        if core.options.isServing { try library.checkIndex() }
        for folder in options.folders { try library.share(folder) }
        core.mediaPort.mount(LibraryRoute.prefix, LibraryDelivery(library: library).respond)
    }

    /// A lone command does not scan.
    package var scanStatus: ScanStatus { core.options.isServing ? library.scanStatus : ScanStatus() }

    /// The id under which the hub lists its own library among the devices, once it has found it.
    package var deviceID: String? {
        guard let udn = try? core.settings.value(for: ServerDevices.identityKey) else { return nil }
        return core.devices.all.first { $0.records.contains { $0.id.hasPrefix("uuid:\(udn)#") } }?.id
    }

    func run() async throws {
        let devices = try ServerDevices(library: library, settings: core.settings, name: core.options.name)
        try await race(library.run, { try await devices.run(on: self.hosting) }, reportProgress, reportChanges)
    }

    /// Tells browsers of every step, and the terminal every two seconds and at the end.
    private func reportProgress() async {
        var times: (start: ContinuousClock.Instant, lastLine: ContinuousClock.Instant)?
        for await status in library.scanStatuses() {
            core.events.send("scan", status)
            if status.isScanning {
                let (start, lastLine) = times ?? (.now, .now)
                let isDue = lastLine.duration(to: .now) >= .seconds(2)
                if times == nil { Log.note("Scanning the shared folders…") }
                if isDue { Log.note("Scanning: \(status.done) of the \(status.found) files found so far.") }
                times = (start, isDue ? .now : lastLine)
            } else if let start = times.take()?.start, let totals = try? await library.totals() {
                let seconds = Double(start.duration(to: .now).inMilliseconds / 100) / 10
                Log.note("Scanned in \(seconds) s. \(totals.summary)")
            }
        }
    }

    private func reportChanges() async {
        for await update in library.changes() {
            core.events.send(update.isOfSavedPlaylist ? "playlists" : "library", Change(updateID: update.id))
        }
    }
}

extension LibraryTotals {
    /// Such as "The library has 12 tracks, 1 video and 0 photos."
    package var summary: String {
        func count(_ number: Int, _ noun: String) -> String { "\(number) \(noun)\(number == 1 ? "" : "s")" }
        let rest = skipped == 0 ? "" : "; \(skipped) skipped"
        return
            "The library has \(count(tracks, "track")), \(count(videos, "video")) and \(count(photos, "photo"))\(rest)."
    }
}
