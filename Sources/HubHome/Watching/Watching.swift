import HearthBase
import HubControl
import HubCore
import MediaLibrary
import MediaModel

/// A film, an episode or a book to go on with.
package struct Continuation: Codable, Sendable {
    /// Play it with `resume`.
    package let entry: LibraryEntry
    /// For an episode.
    package var series: LibraryEntry?
    /// In seconds; for a book, of the whole book. Without a position it has not been begun.
    package var position: Double?
    package var duration: Double?
    /// The id of the player that it, or its series, was last played on.
    package var device: String?
}

/// How far one entry of a library has been played.
package struct Progress: Codable, Sendable {
    package let library: String
    /// For the hub's own library: the last part of the entry's id, which is the same in every container.
    package let id: String
    package let position: Double?
    package let duration: Double?
    package let watched: Bool
}

/// What the household is in the middle of, what comes next, and what it has seen.
package struct Watching: Sendable {
    package struct Shelves: Codable, Sendable {
        /// The latest first.
        package var unfinished: [Continuation] = []
        /// The next episode of each series whose last one was watched to its end.
        package var nextUp: [Continuation] = []
    }

    private static let mostOnShelf = 20
    private static let mostExamined = 500

    let core: Core
    let playback: Playback
    let library: Library

    package func shelves() async throws -> Shelves {
        let viewings = try await offload { try playback.viewings.all() }
        let byFile = Self.byFile(viewings)
        var shelves = Shelves()
        var covered = Set<Int>()
        var examined = 0
        for viewing in viewings where viewing.file.map(covered.contains) != true {
            // Marking hundreds as watched must not push the unfinished ones out.
            let isWanted = viewing.position != nil && shelves.unfinished.count < Self.mostOnShelf
            guard examined < Self.mostExamined || isWanted else { continue }
            examined += 1
            var next: Continuation?
            if let file = viewing.file, let serial = try await library.serial(holding: .file(file)) {
                covered.formUnion(serial.instalments.map(\.file))
                next = try await continuation(of: serial, byFile)
            } else {
                next = try await continuation(of: viewing)
            }
            guard let next else { continue }
            let shelf = next.position == nil ? \Shelves.nextUp : \.unfinished
            if shelves[keyPath: shelf].count < Self.mostOnShelf { shelves[keyPath: shelf].append(next) }
        }
        return shelves
    }

    /// Of every entry that has been begun or watched.
    package func progress() async throws -> [Progress] {
        let own = core.ownLibrary?.id
        return try await offload { try playback.viewings.all() }.compactMap { viewing in
            let library = viewing.listed.map { core.devices.device(owning: $0.library)?.id } ?? own
            guard let library, let id = viewing.listed?.id ?? viewing.file.map({ ObjectID.file($0).description })
            else { return nil }
            return Progress(
                library: library, id: id, position: viewing.position, duration: viewing.duration,
                watched: viewing.isWatched)
        }
    }

    /// Marks the films, episodes and books in some entries, and returns how many files that was.
    package func mark(_ wanted: String?, ids: [String], paths: [String], asWatched isWatched: Bool) async throws -> Int
    {
        let items = try await playback.libraries.items(wanted, ids: ids, paths: paths).items.filter {
            $0.isResumed(lasting: $0.info.duration)
        }
        guard !items.isEmpty else { throw Failure(.invalid, "Only films, episodes and books can be marked.") }
        try await offload { try playback.viewings.mark(items, asWatched: isWatched) }
        return items.count
    }

    /// What is to be played for an entry of the hub's own library. An episode or a part of a book is followed by the
    /// next ones, with the tracks that were last chosen for any of them. A film that is resumed keeps its tracks too.
    ///
    /// - Returns: No files if the entry is played as it is.
    func programme(for id: ObjectID, resumes: Bool) async throws -> (files: [ObjectID]?, choices: TrackChoices) {
        let viewings = Self.byFile(try await offload { try playback.viewings.all() })
        guard let serial = try await library.serial(holding: id) else {
            guard case .file(let file) = id, let viewing = viewings[file], viewing.position != nil else {
                return (nil, TrackChoices())
            }
            return (nil, viewing.choices)
        }
        let first =
            id == serial.id && resumes
            ? serial.place(in: viewings)?.index ?? serial.instalments.indices.first
            : serial.instalments.firstIndex { .file($0.file) == id }
        let instalments = first.map { first in
            [serial.instalments[first]] + serial.following(first).prefix(serial.isBook ? .max : Playback.mostEpisodes)
        }
        return (instalments?.map { .file($0.file) }, serial.choices(in: viewings))
    }

    /// Where a series or a book goes on, or a film that was left unfinished.
    func continuation(of entry: LibraryEntry) async throws -> Continuation? {
        let viewings = try await offload { try playback.viewings.all() }
        guard entry.library == core.ownLibrary?.id, let id = ObjectPath(entry.id)?.object else {
            let facets = core.devices[entry.library]?.records.map(\.id) ?? []
            let viewing = viewings.first { $0.listed.map { facets.contains($0.library) && $0.id == entry.id } == true }
            return if let viewing { try await continuation(of: viewing) } else { nil }
        }
        let byFile = Self.byFile(viewings)
        if case .file(let file) = id, let viewing = byFile[file] { return try await continuation(of: viewing) }
        guard let serial = try await library.serial(holding: id), serial.id == id else { return nil }
        return try await continuation(of: serial, byFile)
    }

    /// Nil if the library does not have it, or the hub has not found its own library.
    func ownEntry(_ id: ObjectID) async throws -> LibraryEntry? {
        guard let own = core.ownLibrary, let object = try await library.objects([id]).first else { return nil }
        return LibraryEntry(object, in: nil, library: own.id, artwork: playback.artwork)
    }

    private func continuation(of viewing: Viewing) async throws -> Continuation? {
        guard let position = viewing.position else { return nil }
        var entry: LibraryEntry?
        if let file = viewing.file {
            entry = try await ownEntry(.file(file))
        } else if let listed = viewing.listed, let device = core.devices.device(owning: listed.library) {
            entry = LibraryEntry(listed, library: device.id, artwork: playback.artwork)
        }
        return entry.map {
            Continuation(
                entry: $0, position: position, duration: viewing.duration ?? $0.duration, device: player(of: viewing))
        }
    }

    private func continuation(of serial: Serial, _ viewings: [Int: Viewing]) async throws -> Continuation? {
        guard let place = serial.place(in: viewings), let whole = try await ownEntry(serial.id) else { return nil }
        let played = serial.instalments.compactMap { viewings[$0.file] }.filter { $0.player != nil }
        let device = played.max { $0.seen < $1.seen }.flatMap(player)
        if serial.isBook {
            let (position, duration) = serial.progress(at: place)
            return Continuation(entry: whole, position: position, duration: duration, device: device)
        }
        return try await ownEntry(.file(serial.instalments[place.index].file)).map {
            Continuation(entry: $0, series: whole, position: place.position, duration: $0.duration, device: device)
        }
    }

    private func player(of viewing: Viewing) -> String? {
        viewing.player.flatMap { (core.devices[$0] ?? core.devices.device(owning: $0))?.id }
    }

    private static func byFile(_ viewings: [Viewing]) -> [Int: Viewing] {
        Dictionary(viewings.compactMap { viewing in viewing.file.map { ($0, viewing) } }) { first, _ in first }
    }
}
