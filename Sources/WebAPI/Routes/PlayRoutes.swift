import HearthBase
import Hub
import HubControl
import HubCore
import HubHome
import HubLocal
import MediaModel

extension API {
    static let playing: [any AnyOperation] = [play, playLocal, upload, movePlayback]

    /// One of `urls`, `ids` or `paths` (of a `library`), `station`, `directoryStation`, `name`, `favourite` and `recent`.
    package struct Playing: Message {
        package var device: String?
        package var urls: [String]?
        package var library: String?
        package var ids: [String]?
        package var paths: [String]?
        package var station: String?
        package var directoryStation: String?
        /// Of an album, an artist, a film, a series or the like in any library. If several fit, none is played.
        package var name: String?
        /// The id or title of a favourite, or of an entry of the history.
        package var favourite: String?
        package var recent: String?
        /// Whether a series or a book goes on where it was left.
        package var resume: Bool?
        package var when: Placement?
        /// The entry to begin with: its place from 0, or its id in the library.
        package var start: Int?
        package var startID: String?
        /// Seconds into it. Left out, a video or a book resumes where it was left.
        package var position: Double?
        package var shuffle: Bool?
        package var slideSeconds: Double?
        /// A language or a track's number.
        package var audio: String?
        /// The same, or `off`.
        package var subtitles: String?

        package init(device: String?) { self.device = device }

        fileprivate func wish(of caller: Provenance) throws -> Wish {
            let isFromLibrary = ids != nil || paths != nil
            let wishes: [Wish?] = [
                urls.map { .selection(.entries($0.map { LocalEntry(address: $0) }, files: [], namedBy: caller)) },
                isFromLibrary ? .selection(.library(library, ids: ids ?? [], paths: paths ?? [])) : nil,
                station.map { .selection(.station($0)) }, directoryStation.map(Wish.directoryStation),
                name.map(Wish.name), favourite.map(Wish.favourite), recent.map(Wish.recent),
            ]
            let given = wishes.compactMap(\.self)
            guard given.count == 1 else {
                throw Failure(
                    .invalid,
                    "Give one of \"urls\", \"ids\" or \"paths\" of a library, \"station\", \"directoryStation\", \"name\", \"favourite\" and \"recent\"."
                )
            }
            return given[0]
        }

        fileprivate func options() throws -> PlayOptions {
            var options = PlayOptions()
            options.placement = when ?? .replace
            options.index = start
            options.firstID = startID
            options.position = position
            options.shuffle = shuffle
            options.slideSeconds = slideSeconds
            options.choices = try TrackChoices(parsingAudio: audio, subtitles: subtitles)
            return options
        }
    }

    package struct PlayingLocal: Message {
        package let how: Playing
        package let entries: [LocalEntry]
        /// A saved playlist, in place of `entries`.
        package let playlist: String?
        /// The one file or folder that was named, for the history.
        package let origin: String?

        package init(_ how: Playing, entries: [LocalEntry] = [], playlist: String? = nil, origin: String? = nil) {
            self.how = how
            self.entries = entries
            self.playlist = playlist
            self.origin = origin
        }
    }

    struct Uploading: Message {
        var device: String?
        /// The file's name, with its extension.
        var name: String
        var when: Placement?
        var slideSeconds: Double?
    }

    package struct Moving: Message {
        package var device: String?
        package var to: String

        package init(device: String?, to: String) {
            self.device = device
            self.to = to
        }
    }

    package static let play = Operation<Playing, PlayerStatus>(
        "POST /devices/{device}/play",
        "Play or queue addresses, a library's entries, a station, a favourite or what a name fits",
        bodyLimit: Limits.listBodyBytes
    ) { input, call in
        try await call.hub.household.jukebox.play(
            input.wish(of: call.provenance), on: input.device, options: input.options(), resumes: input.resume ?? false,
            for: call.provenance)
    }

    package static let playLocal = Operation<PlayingLocal, PlayerStatus>(
        "POST /play-files", "Play or queue files on this machine", access: .commandLine
    ) { input, call in
        var entries = input.entries
        if let name = input.playlist {
            entries = try await LocalEntry.all(saved: call.hub.server.playlists.tracks(of: name))
        }
        let files = try await call.files(at: Array(Set(entries.flatMap(\.paths))))
        return try await call.hub.household.jukebox.play(
            .selection(.entries(entries, files: files, namedBy: call.provenance)), on: input.how.device,
            options: input.how.options(), origin: input.origin ?? input.playlist, for: call.provenance)
    }

    static let upload = UploadOperation<Uploading, PlayerStatus>(
        "POST /devices/{device}/upload", "Play or queue the file in the request's body"
    ) { input, call in
        let incoming = try call.hub.playback.uploads.begin(name: input.name)
        let finish: @Sendable () async throws -> PlayerStatus = {
            var options = PlayOptions()
            options.placement = input.when ?? .replace
            options.slideSeconds = input.slideSeconds
            let entries = try await LocalEntry.all(in: [incoming.path])
            let files = entries.flatMap(\.paths).map(LocalFile.init(path:))
            defer { withExtendedLifetime(incoming) {} }
            return try await call.hub.playback.play(
                .entries(entries, files: files, namedBy: call.provenance), on: input.device, options: options)
        }
        return (incoming.write, finish)
    }

    package static let movePlayback = Operation<Moving, PlayerStatus>(
        "POST /devices/{device}/move", "Move the queue and position to another player"
    ) { input, call in
        try await call.hub.playback.move(from: input.device, to: input.to)
    }
}
