import HearthBase
import HearthStore
import HubControl
import HubCore
import HubLocal
import MediaModel
import WebAPI

extension Command {
    static let play = Command(
        "play", "NAME|FILE|FOLDER|PLAYLIST|URL...",
        summary: "Play an album, artist, film or series by name, or files, folders, playlists and addresses",
        options: [
            .fromLibrary,
            Option("now", help: "Play it at once, and keep the rest of the queue"),
            Option("next", help: "Play it after the current entry"),
            Option("last", help: "Put it at the end of the queue"),
            Option("shuffle", help: "Play in random order"),
            Option("at", "TIME", help: "Begin there; 0 starts a video or a book over instead of resuming it"),
            Option("audio", "LANG|N", help: "The sound track, by its language or number"),
            Option("subtitles", "LANG|N|off", help: "The subtitles, by their language or number"),
            Option("slide", "SECONDS", help: "How long each photo is shown (8 at first, then remembered)"),
        ],
        examples: [
            "play blue -d kitchen", "play song.flac", "play ~/Music/Blue --shuffle",
            "play https://example.org/film.mp4 -d tv",
            "play --from nas 'Music/Albums/Blue' --next", "play ~/Pictures/Holiday --slide 5",
            "play film.mkv --audio ja --subtitles en",
        ]
    ) { invocation in
        let placements = [Placement.now, .next, .last].filter { invocation.has($0.rawValue) }
        guard placements.count <= 1 else { throw Failure(.invalid, "Give only one of --now, --next and --last.") }
        var how = API.Playing(device: invocation.device)
        how.when = placements.first
        how.shuffle = invocation.has("shuffle") ? true : nil
        how.position = try invocation.value(of: "at").map(seconds(in:))
        how.audio = invocation.value(of: "audio")
        how.subtitles = invocation.value(of: "subtitles")
        how.slideSeconds = try invocation.number(of: "slide", in: 1...3600).map { Double($0 as Int) }
        try await invocation.play(invocation.arguments, how)
    }
}

extension Option {
    static let fromLibrary = Option("from", "LIBRARY", help: "Take the arguments as paths or ids in that library")
}

extension Invocation {
    /// Plays or queues what the arguments name. Folders and tags are read here, with the user's own rights.
    func play(_ arguments: [String], _ how: API.Playing) async throws {
        var how = how
        if let library = value(of: "from") {
            how.library = library
            how.paths = arguments
            return try await showAndAttend(call(API.play, how))
        }
        let mayBePlaylist = arguments.count == 1 && !arguments[0].contains("/") && arguments[0].realPath == nil
        if mayBePlaylist, let name = arguments.first,
            let saved = try await call(API.listPlaylists, Nothing()).first(where: { $0.name.folded == name.folded })
        {
            return try await showAndAttend(call(API.playLocal, API.PlayingLocal(how, playlist: saved.id)))
        }
        if try await playByName(arguments, how) { return }
        var entries: [LocalEntry] = []
        var rest = arguments[...]
        while let first = rest.first {
            let paths = rest.prefix { !$0.contains("://") || $0.realPath != nil }
            entries +=
                paths.isEmpty
                ? [LocalEntry(address: first)]
                : try await LocalEntry.all(in: Array(paths), tagEncodings: tagEncodings())
            rest = rest.dropFirst(max(paths.count, 1))
        }
        let origin = arguments.count == 1 ? arguments[0].realPath : nil
        try await showAndAttend(call(API.playLocal, API.PlayingLocal(how, entries: entries, origin: origin)))
    }

    /// False if the words are meant as files or addresses.
    private func playByName(_ words: [String], _ how: API.Playing) async throws -> Bool {
        func isLikeFile(_ word: String) -> Bool {
            ["/", "./", "../", "~"].contains(where: word.hasPrefix) || word.contains("://") || word.fileAndPart != nil
                || MediaType(path: word) != nil || word.realPath != nil
        }
        guard !words.contains(where: isLikeFile), let name = words.joined(separator: " ").trimmed.nonEmpty,
            name.utf8.count <= 400
        else {
            return false
        }
        var how = how
        how.name = name
        let status: PlayerStatus
        do { status = try await call(API.play, how) } catch let failure as Failure
            where failure.kind == .notFound && failure.message.contains("\"\(name)\"")
        {
            throw Failure(.notFound, "\(failure.message) There is no such file or folder either.", hint: failure.hint)
        }
        try await showAndAttend(status)
        return true
    }

    /// A hub that has not been restarted since an upgrade knows none.
    private func tagEncodings() async -> [String: String] {
        await attempt("Asking for the folders' encodings") { try await call(API.showTagEncodings, Nothing()) } ?? [:]
    }
}
