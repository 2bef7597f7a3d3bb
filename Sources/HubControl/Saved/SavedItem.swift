import HearthBase
import HubCore
import MediaModel

// The saved forms of a queue's entries. They are frozen: a member is never renamed or removed, and a new one is optional.

struct SavedItem: Codable, Equatable {
    private let track: SavedTrack
    private let alternatives: [SavedForm]
    private let path: String?
    // Since format 2
    private let ref: SavedRef?
    private let streams: [SavedStream]?
    // Since format 3
    /// Left out where the track's own `subtitles` say all.
    private let subtitleFiles: [SavedSubtitleFile]?
    private let audioChoice: String?
    private let subtitlesChoice: String?
    private let headers: [String: String]?
    // Since format 5
    private let entryID: String?
    private let isPartOfBook: Bool?

    init(_ item: MediaItem) {
        track = SavedTrack(item.track)
        alternatives = item.alternatives.map(SavedForm.init)
        path = item.ref.path
        ref = SavedRef(item.ref, of: item.form.url)
        streams = item.info.streams.isEmpty ? nil : item.info.streams.map(SavedStream.init)
        let areOnlyAnAddress = item.subtitles == item.subtitles.prefix(1).map { SubtitleFile(url: $0.url) }
        subtitleFiles = areOnlyAnAddress ? nil : item.subtitles.map(SavedSubtitleFile.init)
        audioChoice = item.choices.audio?.description
        subtitlesChoice = item.choices.subtitles?.description
        headers = item.form.headers.isEmpty ? nil : item.form.headers
        entryID = item.entryID
        isPartOfBook = item.isPartOfBook.ifTrue
    }

    /// - Parameter libraries: Format 1 knew a library's entry only by its address.
    func item(among libraries: LibraryOrigins) -> MediaItem {
        let track = track.track
        func guessed() -> MediaRef {
            path.map { MediaRef(.file(path: $0), namedBy: .commandLine) }
                ?? MediaRef(.address(track.url), namedBy: Provenance(ofSaved: track.url))
        }
        var item = MediaItem(
            ref?.ref(of: track.url) ?? guessed(), track: track, streams: streams?.compactMap(\.stream) ?? [])
        item.alternatives = alternatives.map(\.form)
        item.subtitles = subtitleFiles?.map(\.file) ?? item.subtitles
        item.choices =
            attempt("Reading a choice of tracks") {
                try TrackChoices(parsingAudio: audioChoice, subtitles: subtitlesChoice)
            }
            ?? TrackChoices()
        item.form.headers = headers ?? [:]
        item.entryID = entryID
        item.isPartOfBook = isPartOfBook ?? false
        return ref == nil ? libraries.identified(item) : item
    }
}

private struct SavedSubtitleFile: Codable, Equatable {
    private let url: String
    private let language: String?
    private let isForced: Bool

    init(_ file: SubtitleFile) {
        url = file.url
        language = file.language
        isForced = file.isForced
    }

    var file: SubtitleFile { SubtitleFile(url: url, language: language, isForced: isForced) }
}

private struct SavedRef: Codable, Equatable {
    private enum Kind: String, Codable { case file, sharedFile, libraryEntry, station, address, live }
    private enum Namer: String, Codable { case commandLine, thisMachine, network }

    private let kind: Kind
    /// The path, the id, the resource or the address. Left out for an address that is the track's own.
    private let value: String?
    private var library: String?
    private let namedBy: Namer

    init(_ ref: MediaRef, of trackURL: String) {
        switch ref.target {
        case .file(let path):
            kind = .file
            value = path
        case .sharedFile(let id):
            kind = .sharedFile
            value = String(id)
        case .libraryEntry(let id, let resource):
            kind = .libraryEntry
            value = resource
            library = id
        case .station(let id):
            kind = .station
            value = String(id)
        case .address(let url):
            kind = .address
            value = url == trackURL ? nil : url
        case .live(let id):
            kind = .live
            value = id
        }
        switch ref.namedBy {
        case .commandLine: namedBy = .commandLine
        case .thisMachine: namedBy = .thisMachine
        case .network: namedBy = .network
        }
    }

    func ref(of trackURL: String) -> MediaRef? {
        let value = value ?? trackURL
        let target: MediaRef.Target? =
            switch kind {
            case .file: .file(path: value)
            case .sharedFile: Int(value).map { .sharedFile(id: $0) }
            case .libraryEntry: library.map { .libraryEntry(library: $0, resource: value) }
            case .station: Int(value).map { .station(id: $0) }
            case .address: .address(value)
            case .live: .live(id: value)
            }
        let namer: Provenance =
            switch namedBy {
            case .commandLine: .commandLine
            case .thisMachine: .thisMachine
            case .network: .network
            }
        return target.map { MediaRef($0, namedBy: namer) }
    }
}
