import HearthBase
import HearthNet
import HearthStore
import HubControl
import HubCore
import MediaLibrary
import MediaModel

/// What someone asks for.
package enum Wish: Sendable {
    case selection(Selection)
    /// That of an album, an artist, a film, a series or the like in any library, or of a saved station.
    case name(String)
    /// These two are given by id or title.
    case favourite(String), recent(String)
    /// A station of the radio directory, by its id there.
    case directoryStation(String)
}

/// Plays what is asked for, by whatever name, and remembers it.
package struct Jukebox: Sendable {
    /// More than a day of music. A player that keeps its own queue takes a call for each song.
    private static let mostShuffled = 500

    package let favourites: PickList
    package let history: PickList
    package let finder: Finder
    let playback: Playback
    private let core: Core
    private let watching: Watching
    private let radio: RadioDirectory

    init(core: Core, playback: Playback, watching: Watching, radio: RadioDirectory) {
        self.core = core
        self.playback = playback
        self.watching = watching
        self.radio = radio
        favourites = PickList(table: .favourites, core: core, playback: playback)
        history = PickList(table: .history, core: core, playback: playback)
        finder = Finder(core: core, libraries: playback.libraries)
    }

    /// - Parameters:
    ///   - resumes: Whether a series or a book goes on where it was left. One that is asked for by name always does.
    ///   - origin: For files: the path that was named, or the id of the saved playlist that holds them.
    package func play(
        _ wish: Wish, on player: String?, options: PlayOptions, resumes: Bool = false, origin: String? = nil,
        for namer: Provenance
    ) async throws -> PlayerStatus {
        let status: PlayerStatus
        var played: SavedPick?
        let isStarted = options.placement == .replace || options.placement == .now
        if case .selection(let selection) = wish {
            status = try await play(selection, on: player, options: options, resumes: resumes)
            guard isStarted, status.kind != .image else { return status }
            played = await attempt("Naming what is played") {
                try await pick(for: selection, origin: origin, as: status)
            }
        } else {
            let pick = try await pick(for: wish, for: namer, mayBeStation: options.shuffle != true)
            status = try await play(pick, on: player, options: options)
            played = isStarted ? pick : nil
        }
        if let shuffle = options.shuffle { played?.isShuffled = shuffle }
        if case .directoryStation(let id) = wish { core.tasks.spawn { await radio.countListener(to: id) } }
        attempt("Saving the history") { try played.map { try history.add($0, playedOn: status.device) } }
        return status
    }

    func play(_ pick: SavedPick, on player: String?, options: PlayOptions) async throws -> PlayerStatus {
        var options = options
        options.shuffle = options.shuffle ?? pick.isShuffled
        return try await play(selection(of: pick), on: player, options: options, resumes: true)
    }

    /// One entry of the hub's own library may stand for other files than those that it lists.
    private func play(_ selection: Selection, on player: String?, options given: PlayOptions, resumes: Bool)
        async throws -> PlayerStatus
    {
        guard given.placement == .replace, given.index == nil, given.firstID == nil,
            let entry = try await ownEntry(in: selection), let id = ObjectPath(entry.id)?.object
        else { return try await playback.play(selection, on: player, options: given) }
        var options = given
        var files: [ObjectID]?
        if given.shuffle == true {
            files = try await watching.library.draw(Self.mostShuffled, from: id)
        } else if entry.category != nil || entry.kind == MediaKind.video.rawValue {
            (files, options.remembered) = try await watching.programme(for: id, resumes: resumes)
            if files != nil { options.shuffle = false }
        }
        let whole = files.map { Selection.library(entry.library, ids: $0.map(\.description), paths: []) }
        return try await playback.play(whole ?? selection, on: player, options: options)
    }

    /// Nil unless the selection is just one entry of the hub's own library.
    private func ownEntry(in selection: Selection) async throws -> LibraryEntry? {
        guard case .library(let wanted, let ids, let paths) = selection, ids.count + paths.count == 1,
            core.options.isServing, let own = core.ownLibrary,
            try await core.devices.resolve(wanted, as: .library).id == own.id
        else { return nil }
        return await attempt("Browsing") {
            try await playback.libraries.entry(own.id, id: ids.first, path: paths.first).entry
        }
    }

    /// Makes something a favourite.
    ///
    /// - Parameter wish: Nil for what the player is on.
    package func addFavourite(_ wish: Wish?, playingOn player: String?, for namer: Provenance) async throws -> Pick {
        if let wish { return try favourites.add(await lastingPick(for: wish, for: namer)) }
        let pick = try await pick(of: playback.currentItem(on: player))
        guard pick.isOpen(to: namer) else { throw Self.notShared(pick.title) }
        return try favourites.add(pick)
    }

    /// One that the hub can play by itself on a later day. A station of the directory is saved for that.
    func lastingPick(for wish: Wish, for namer: Provenance) async throws -> SavedPick {
        if case .directoryStation(let id) = wish { return SavedPick(try await radio.save(id)) }
        let pick = try await pick(for: wish, for: namer)
        guard pick.path == nil else { throw Self.notShared(pick.title) }
        return pick
    }

    // MARK: From a wish to a pick

    private func pick(for wish: Wish, for namer: Provenance, mayBeStation: Bool = true) async throws -> SavedPick {
        switch wish {
        case .name(let name): return try await pick(called: name, among: mayBeStation ? playback.stations.all() : [])
        case .favourite(let wanted): return try favourites.one(wanted, for: namer).pick
        case .recent(let wanted): return try history.one(wanted, for: namer).pick
        case .directoryStation(let id): return try await radio.pick(id)
        case .selection(let selection):
            if let link = selection.link { _ = try namer.checked(link) }
            guard let pick = try await pick(for: selection, origin: nil, as: nil) else {
                throw Failure(.invalid, "Give just one thing to play.")
            }
            return pick
        }
    }

    /// Nil for several things at once.
    private func pick(for selection: Selection, origin: String?, as status: PlayerStatus?) async throws -> SavedPick? {
        switch selection {
        case .library(let library, let ids, let paths):
            guard ids.count + paths.count == 1 else { return nil }
            return try await pick(in: library, id: ids.first, path: paths.first)
        case .station(let name): return SavedPick(try playback.stations.station(name))
        case .stream: return nil
        case .entries:
            if let origin { return try await pick(from: origin) }
            guard let link = selection.link else { return nil }
            let title = status?.kind == .radio ? status?.album ?? status?.title : status?.title
            return SavedPick(title: title ?? WebAddress(link)?.host ?? link, kind: "link", url: link)
        }
    }

    private func pick(in library: String?, id: String?, path: String? = nil) async throws -> SavedPick {
        let (entry, artwork) = try await playback.libraries.entry(library, id: id, path: path)
        return SavedPick(entry, artwork: artwork, isOwn: entry.library == core.ownLibrary?.id)
    }

    /// A file or folder that is shared is remembered as the library's, so that browsers can play it too.
    private func pick(from origin: String) async throws -> SavedPick? {
        if let playlist = ObjectID(origin) { return try await ownPick(playlist) }
        for id in [ObjectID.file(FileID.file(at: origin)), .collection(FileID.folder(at: origin))] {
            if let shared = try await ownPick(id) { return shared }
        }
        let title = MediaType(path: origin) == nil ? origin.fileName : origin.fileStem
        return SavedPick(title: title, kind: "file", path: origin)
    }

    private func ownPick(_ id: ObjectID) async throws -> SavedPick? {
        try await watching.ownEntry(id).map { SavedPick($0, artwork: nil, isOwn: true) }
    }

    private func pick(of item: MediaItem) async throws -> SavedPick {
        let title = item.info.title ?? "That"
        switch item.ref.target {
        case .station(let id):
            guard let station = try playback.stations.all().first(where: { $0.id == id }) else { break }
            return SavedPick(station)
        case .file, .sharedFile:
            guard let file = item.fileID, let shared = try await ownPick(.file(file)) else { break }
            return shared
        case .libraryEntry(let facet, _) where item.entryID != nil:
            return try await pick(in: facet, id: item.entryID)
        case .libraryEntry, .address:
            guard item.info.kind == .radio else { return SavedPick(title: title, kind: "link", url: item.form.url) }
            let stations = try playback.stations.all()
            if let saved = stations.first(where: { $0.url == item.form.url })
                ?? stations.first(where: { $0.name == title })
            {
                return SavedPick(saved)
            }
            return SavedPick(title: title, kind: MediaKind.radio.rawValue, artwork: item.artwork, url: item.form.url)
        case .live: break
        }
        throw Self.notShared(title)
    }

    /// A station's whole name comes first, since its owner chose that, and a library's entry can be named otherwise.
    private func pick(called name: String, among stations: [Station]) async throws -> SavedPick {
        if let station = stations.first(where: { $0.name.folded == name.trimmed.folded }) { return SavedPick(station) }
        let entries = try await finder.entries(called: name)
        guard entries.count <= 1 else { throw several(entries, called: name) }
        if let entry = entries.first { return try await pick(in: entry.library, id: entry.id) }
        let similar = stations.filter { $0.name.folded.contains(name.folded) }
        guard let station = similar.first, similar.count == 1 else {
            throw Failure(
                .notFound, "No album, artist, film, series or station is called \"\(name)\".",
                hint: core.options.isServing
                    ? "`hearthcast search` looks for any words."
                    : "The shared folders are searched only while `hearthcast serve` runs.")
        }
        return SavedPick(station)
    }

    private func several(_ entries: [LibraryEntry], called name: String) -> Failure {
        let lines = entries.prefix(12).map { entry in
            let artist = entry.artist.flatMap { $0 == entry.title ? nil : " by \($0)" } ?? ""
            let library = core.devices[entry.library]?.name ?? entry.library
            return "\(entry.title)\(artist) (\(entry.category?.rawValue ?? entry.kind) \(entry.id) in \(library))"
        }
        return Failure(
            .conflict,
            "\(entries.count) things fit \"\(name)\": \(lines.joined(separator: "; "))\(entries.count > 12 ? "; …" : ".")",
            hint: "Give more of its name, or name one with `--from LIBRARY ID`.")
    }

    // MARK: From a pick to what is played

    private func selection(of pick: SavedPick) async throws -> Selection {
        if let library = pick.library, let id = pick.entry {
            return .library(library, ids: [try await presentID(of: pick, in: library, formerly: id)], paths: [])
        }
        if let id = pick.station {
            guard let station = try playback.stations.all().first(where: { $0.id == id }) else {
                throw Failure(.notFound, "The station \(pick.title) has been removed.")
            }
            return .station(station.name)
        }
        guard let url = pick.url else { throw Self.notShared(pick.title) }
        let namer = Provenance(ofSaved: url)
        if pick.kind == MediaKind.radio.rawValue, namer == .network {
            return .stream(name: pick.title, url: url, logo: pick.artwork)
        }
        return .entries([LocalEntry(address: url)], files: [], namedBy: namer)
    }

    /// Other servers deal their ids out anew when they scan again, so an id may have come to mean something else.
    private func presentID(of pick: SavedPick, in library: String, formerly id: String) async throws -> String {
        guard library != core.ownLibrary?.id else { return id }
        do {
            if try await playback.libraries.entry(library, id: id).entry.title == pick.title { return id }
        } catch let failure as Failure where !failure.isAboutConnection {
            Log.detail("\(pick.title) has lost its id: \(failure)")
        }
        let found = try await playback.libraries.matches(library, for: pick.title, from: 0, limit: 200).flatMap(
            \.entries)
        guard let same = found.first(where: { ($0.title, $0.kind, $0.artist) == (pick.title, pick.kind, pick.artist) })
        else { throw Failure(.notFound, "\(pick.title) is no longer in its library.") }
        return same.id
    }

    private static func notShared(_ title: String) -> Failure {
        Failure(
            .unsupported, "\(title) is in no library, so the hub cannot play it again by itself.",
            hint: "Share its folder with `hearthcast media add`.")
    }
}

extension MediaItem {
    /// For a file on this machine, by which the library knows it if it is shared.
    var fileID: Int? { MediaRef.file(inKey: ref.key) }
}
