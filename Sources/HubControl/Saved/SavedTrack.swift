import MediaModel

// The saved forms of tracks and streams. They are frozen: a member is never renamed or removed, and a new one is optional.

struct SavedTrack: Codable, Equatable {
    private let url: String
    private let kind: String
    private let title: String?
    private let mimeType: String?
    private let artist: String?
    private let album: String?
    private let artwork: String?
    private let subtitles: String?
    private let duration: Double?
    private let size: Int64?
    private let sampleRate: Int?
    private let dlnaFeatures: String?

    init(_ track: Track) {
        url = track.url
        kind = track.kind.rawValue
        title = track.title
        mimeType = track.mimeType
        artist = track.artist
        album = track.album
        artwork = track.artwork
        subtitles = track.subtitles
        duration = track.duration
        size = track.size
        sampleRate = track.sampleRate
        dlnaFeatures = track.dlnaFeatures
    }

    var track: Track {
        var track = Track(url: url, kind: MediaKind(rawValue: kind) ?? .audio, title: title, mimeType: mimeType)
        track.artist = artist
        track.album = album
        track.artwork = artwork
        track.subtitles = subtitles
        track.duration = duration
        track.size = size
        track.sampleRate = sampleRate
        track.dlnaFeatures = dlnaFeatures
        return track
    }
}

struct SavedForm: Codable, Equatable {
    private let url: String
    private let mimeType: String?
    private let size: Int64?
    private let sampleRate: Int?
    private let dlnaFeatures: String?

    init(_ form: MediaItem.Form) {
        url = form.url
        mimeType = form.mimeType
        size = form.size
        sampleRate = form.sampleRate
        dlnaFeatures = form.dlnaFeatures
    }

    var form: MediaItem.Form {
        var form = MediaItem.Form(url: url, mimeType: mimeType)
        form.size = size
        form.sampleRate = sampleRate
        form.dlnaFeatures = dlnaFeatures
        return form
    }
}

struct SavedStream: Codable, Equatable {
    private let kind: String
    private let index: Int?
    private let codec: String?
    private let profile: String?
    private let level: Int?
    private let language: String?
    private let title: String?
    private let isDefault: Bool
    private let isForced: Bool
    private let width: Int?
    private let height: Int?
    private let rotation: Int?
    private let pixelFormat: String?
    private let colourPrimaries: String?
    private let colourTransfer: String?
    private let sampleRate: Int?
    private let channels: Int?
    private let bitsPerSample: Int?
    // Since format 3. A flag that is false is left out.
    private let pixelAspect: Double?
    private let frameRate: Double?
    private let isInterlaced: Bool?

    init(_ stream: MediaStream) {
        kind = stream.kind.rawValue
        index = stream.index
        codec = stream.codec
        profile = stream.profile
        level = stream.level
        language = stream.language
        title = stream.title
        isDefault = stream.isDefault
        isForced = stream.isForced
        width = stream.width
        height = stream.height
        rotation = stream.rotation
        pixelFormat = stream.pixelFormat
        colourPrimaries = stream.colourPrimaries
        colourTransfer = stream.colourTransfer
        sampleRate = stream.sampleRate
        channels = stream.channels
        bitsPerSample = stream.bitsPerSample
        pixelAspect = stream.pixelAspect
        frameRate = stream.frameRate
        isInterlaced = stream.isInterlaced.ifTrue
    }

    var stream: MediaStream? {
        guard let kind = MediaStream.Kind(rawValue: kind) else { return nil }
        var stream = MediaStream(kind, codec: codec)
        stream.index = index
        stream.profile = profile
        stream.level = level
        stream.language = language
        stream.title = title
        stream.isDefault = isDefault
        stream.isForced = isForced
        stream.width = width
        stream.height = height
        stream.rotation = rotation
        stream.pixelFormat = pixelFormat
        stream.colourPrimaries = colourPrimaries
        stream.colourTransfer = colourTransfer
        stream.sampleRate = sampleRate
        stream.channels = channels
        stream.bitsPerSample = bitsPerSample
        stream.pixelAspect = pixelAspect
        stream.frameRate = frameRate
        stream.isInterlaced = isInterlaced == true
        return stream
    }
}
