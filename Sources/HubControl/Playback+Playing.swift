import HearthBase
import HearthNet
import HubCore
import MediaConversion
import MediaModel
import Synchronization

/// Where new entries go.
package enum Placement: String, Codable, CaseIterable, Sendable {
    /// In place of the queue.
    case replace
    /// After the current entry, and played at once.
    case now
    case next, last
}

/// What to play.
package enum Selection: Sendable {
    /// Files and addresses in order. `files` has the file for each path that they name.
    case entries([LocalEntry], files: [LocalFile], namedBy: Provenance)
    case library(String?, ids: [String], paths: [String])
    case station(String)
    /// A station that is not saved. Its addresses have a browser's rights, whoever plays it.
    case stream(name: String, url: String, logo: String?)

    /// The address, if it is just one.
    package var link: String? {
        guard case .entries(let entries, _, _) = self, entries.count == 1 else { return nil }
        return entries[0].isFile ? nil : entries[0].track.url
    }
}

package struct PlayOptions: Sendable {
    package var placement = Placement.replace
    /// Which of the entries to begin with, from 0.
    package var index: Int?
    /// For a library's container: the id of the entry to begin with, in place of `index`.
    package var firstID: String?
    /// Where in it to begin, in seconds. Without one, a video or a book resumes where it was left.
    package var position: Double?
    package var slideSeconds: Double?
    package var shuffle: Bool?
    /// For each of the entries that has such tracks.
    package var choices = TrackChoices()
    /// What was chosen for it before. It counts where `choices` say nothing, and need not fit.
    package var remembered = TrackChoices()

    package init() {}

    fileprivate var areInRange: Bool {
        (index ?? 0) >= 0 && (0..<1e6).contains(position ?? 0) && (1...3600).contains(slideSeconds ?? 1)
    }
}

extension Playback {
    /// How long a library or a playlist may take to tell what it holds, however steadily it answers.
    private static let gatheringTime = Duration.seconds(600)

    package func play(_ selection: Selection, on wanted: String?, options: PlayOptions) async throws -> PlayerStatus {
        guard options.areInRange else {
            throw Failure(
                .invalid, "A place and a position cannot be negative, and a slide lasts from 1 to 3,600 seconds.")
        }
        // These are looked up outside the player's errors, which would name the wrong device.
        let room = try await devices.resolve(wanted, as: .player)
        // The last room of a group plays a new queue by itself, but is left playing until that has been gathered.
        let spare = options.placement == .replace && room.standIn?.isSpare == true ? room.standIn?.player : nil
        let device = spare == nil ? room : room.alone
        let link =
            spare == nil ? try await session(for: room).link : services.link(to: try device.require(.play), of: device)
        if options.placement == .replace, let address = selection.link, let opener = device.offering(.links),
            opener.hasApp(for: address)
        {
            await spare?.retireIfSpare()
            return try await using(device.id) { session, _ in
                try await opener.open(link: address)
                return try await session.perform { _, _ in
                    try await undoably(.replace, in: session) { await session.hubQueue.forget() }
                    await session.releaseUnusedFiles(adding: [])
                }
            }
        }
        let negotiator = await link.negotiator()
        // Files are served from when they are gathered, and must be let go of if they never reach the queue.
        let unplaced = Mutex<Set<String>>([])
        defer { services.files.release(unplaced.withLock { $0 }) }
        var (found, start) = try await withDeadline(Self.gatheringTime, waitingFor: "The source") {
            try await self.items(selection, for: negotiator) { shared in
                unplaced.withLock { $0 = Set(shared.flatMap(CastLibrary.castPaths)) }
            }
        }
        let choices = TrackChoices(
            audio: options.choices.audio ?? options.remembered.audio,
            subtitles: options.choices.subtitles ?? options.remembered.subtitles)
        for place in found.indices { found[place].choices = choices }
        let items = found
        var options = options
        if case .library(let library, _, _) = selection, let id = options.firstID {
            let first = try await libraries.items(library, ids: [id], paths: [])
            options.index = items.firstIndex { $0.ref == first.items.first?.ref }
            start = first.start
        }
        options.position = options.position ?? start
        await spare?.retireIfSpare()
        return try await commanding(device.id) { [options] session, device in
            unplaced.withLock { $0 = [] }
            let status = try await edit(session, adding: items) { queue, _ in
                guard (options.index ?? 0) < items.count else {
                    throw Failure(
                        .notFound, "There are only \(items.count) entries to begin with.",
                        hint: "Give an earlier place.")
                }
                if options.choices != TrackChoices() {
                    let first = items[options.index ?? 0]
                    try await negotiator.selection(of: first).check(options.choices)
                }
                var formerSeconds: Double?
                if let seconds = options.slideSeconds {
                    formerSeconds = await session.hubQueue.setSlideSeconds(seconds)
                }
                do {
                    guard options.placement != .replace else {
                        return try await replace(in: session, with: items, options)
                    }
                    let first = try await queue.add(items, next: options.placement != .last)
                    if options.placement == .now {
                        try await queue.jump(to: first + (options.index ?? 0), from: options.position)
                    }
                } catch {
                    if let formerSeconds { await session.hubQueue.setSlideSeconds(formerSeconds) }
                    throw error
                }
            }
            devices.remember(device, as: .player)
            return status
        }
    }

    /// Moves the queue and the position to another player, and stops the first once the second plays.
    package func move(from wanted: String?, to target: String) async throws -> PlayerStatus {
        let destination = try await devices.resolve(target, as: .player)
        let (source, report, queue) = try await using(wanted) { session, device in
            guard device.leaderID != destination.leaderID else {
                throw Failure(.conflict, "It is playing there already.", hint: "Name the other device.")
            }
            _ = try await session.status()
            let report = await session.report
            if report.queueIndex != nil { return (device, report, try await session.queue.items()) }
            // Someone else's track, or a station on a player with a queue of its own.
            guard let track = report.track, report.state != .stopped else {
                throw Failure(.conflict, "Nothing is playing.", hint: Failure.nothingQueued.hint)
            }
            return (device, report, try await session.link.originals([track]))
        }
        if let foreign = queue.first(where: { !$0.isFetchable }) {
            throw Failure(
                .unsupported, "Only \(source.name) can fetch \(foreign.info.title ?? foreign.form.url).",
                hint: "Start it on the other device from its own app.")
        }
        var options = PlayOptions()
        options.index = report.queueIndex ?? 0
        options.position = report.track?.kind == .radio || report.state == .stopped ? 0 : report.position
        let status = try await commanding(destination.id) { [options] session, _ in
            let items = try await services.files.copies(of: queue, negotiator: session.link.negotiator())
            return try await edit(session, adding: items) { _, _ in
                try await replace(in: session, with: items, options)
                // Not every player has every mode, and a station has none.
                if let mode = report.mode, report.queueIndex != nil {
                    await attempt("Setting the mode") { try await session.queue.setMode(mode) }
                }
                if report.state == .paused { try await session.queue.pause() }
            }
        }
        _ = try await send(.stop, to: source.id)
        devices.remember(destination, as: .player)
        return status
    }

    /// Runs a command that changes what is in a queue, and stops serving the files that are then no longer in it.
    func edit(
        _ session: PlayerSession, adding added: [MediaItem] = [],
        _ command: @Sendable (any PlayerQueue, PlayerReport) async throws -> Void
    ) async throws -> PlayerStatus {
        let didRun = Mutex(false)
        defer { uploads.sweepSoon() }
        do {
            let status = try await session.perform { queue, report in
                didRun.withLock { $0 = true }
                var failure: (any Error)?
                do { try await command(queue, report) } catch { failure = error }
                await session.releaseUnusedFiles(adding: added)
                if let failure { throw failure }
            }
            if !added.isEmpty { noteVisitor(await session.device) }
            return status
        } catch {
            if !didRun.withLock({ $0 }) { services.files.release(Set(added.flatMap(CastLibrary.castPaths))) }
            throw error
        }
    }

    private func replace(in session: PlayerSession, with items: [MediaItem], _ options: PlayOptions) async throws {
        let index =
            options.index
            ?? (options.shuffle == true ? items.indices.randomElement() : options.shuffle == false ? 0 : nil)
        try await undoably(.replace, in: session, successors: items) {
            let queue = try await session.queue(for: items)
            try await queue.replace(with: items, playing: index, from: options.position, shuffle: options.shuffle)
            if queue is DeviceQueue { await session.hubQueue.forget() }
        }
    }

    /// `start` is where the selection begins in its one item, if it is a chapter.
    private func items(_ selection: Selection, for negotiator: FormatNegotiator, noteShared: ([MediaItem]) -> Void)
        async throws -> (items: [MediaItem], start: Double?)
    {
        switch selection {
        case .library(let library, let ids, let paths):
            return try await libraries.items(library, ids: ids, paths: paths)
        case .station(let name):
            return ([try await stations.item(of: stations.station(name))], nil)
        case .stream(let name, let url, let logo):
            return ([try await stations.item(called: name, at: url, logo: logo, namedBy: .network)], nil)
        case .entries(let entries, let files, let namer):
            guard !entries.isEmpty else {
                throw Failure(
                    .invalid, "There is nothing to play.", hint: "Name an address, a library's entry or a station.")
            }
            try PlayQueue.checkRoom(for: entries.count, limit: Limits.queueEntries)
            let profile = negotiator.profile
            let resolver = LinkResolver(
                namedBy: namer, sources: services.sources, wantsVideo: profile.takes(.video) || profile.takes(.image))
            let fileItems = entries.filter(\.isFile).map { $0.item(namedBy: namer) }
            var remote: ArraySlice<[MediaItem]> = []
            do {
                remote = try await resolver.items(of: entries.filter { !$0.isFile })[...]
            } catch let failure as Failure where !fileItems.isEmpty {
                Log.complain(failure.message)
            }
            let filesByPath = Dictionary(files.map { ($0.path, $0) }) { $1 }
            let shared = try await services.files.share(fileItems, files: filesByPath, negotiator: negotiator)
            noteShared(shared)
            var local = await services.sources.described(shared)[...]
            let items = entries.flatMap { $0.isFile ? local.popFirst().map { [$0] } ?? [] : remote.popFirst() ?? [] }
            return (negotiator.libraries.identified(items), nil)
        }
    }
}

extension MediaItem {
    /// Whether the hub may fetch it for whoever named it. A player may report any address, such as one of its own
    /// services', or one on this machine that somebody else gave it.
    package var isFetchable: Bool {
        switch ref.target {
        case .file, .sharedFile: true
        case .live: false
        case .libraryEntry, .station, .address: WebAddress(form.url).map(ref.namedBy.mayName) == true
        }
    }
}
