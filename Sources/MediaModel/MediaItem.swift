/// Something to play, before a form of it is chosen for a player: which media, what it is, and how it can be had.
///
/// A location that begins with `/` is a path on the hub's media port, since the hub's own address depends on the
/// player and may change.
package struct MediaItem: Equatable, Sendable {
    /// One form in which the media can be fetched.
    package struct Form: Equatable, Sendable {
        package var url: String
        package var mimeType: String?
        package var size: Int64?
        package var sampleRate: Int?
        package var dlnaFeatures: String?
        /// Request headers without which its site refuses it.
        package var headers: [String: String] = [:]

        package init(url: String, mimeType: String? = nil) {
            self.url = url
            self.mimeType = mimeType
        }

        package init(_ track: Track) {
            self.init(url: track.url, mimeType: track.mimeType)
            size = track.size
            sampleRate = track.sampleRate
            dlnaFeatures = track.dlnaFeatures
        }

        package mutating func describe(_ transfer: Transfer) { dlnaFeatures = transfer.features.description }

        /// Whether it is a picture that its server does not say is of full size.
        package var mayBeThumbnail: Bool {
            let isLarge = dlnaFeatures.flatMap { DLNAFeatures(parsing: $0).profile }?.hasSuffix("_LRG") == true
            return mimeType.flatMap(MediaKind.init(mimeType:)) == .image && !isLarge
        }

        /// Whether its server is known to give no ranges of it.
        package var lacksRanges: Bool { dlnaFeatures.map { !DLNAFeatures(parsing: $0).seeksByBytes } ?? false }

        package var isOpenEndedConversion: Bool {
            lacksRanges && dlnaFeatures.map { DLNAFeatures(parsing: $0).isConverted } == true
        }
    }

    package var ref: MediaRef
    /// Its streams are those of `form`.
    package var info: MediaInfo
    /// The best form.
    package var form: Form
    /// Further forms that its source offers.
    package var alternatives: [Form] = []
    package var artwork: String?
    /// Best first.
    package var subtitles: [SubtitleFile] = []
    package var choices = TrackChoices()
    /// For a track of a CD image whose location is still the image's path. Once it is served, its address says this.
    package var excerpt: Excerpt?
    /// Its id in the library that listed it, unless that is the hub's own.
    package var entryID: String?
    /// Whether the hub's own library takes it for an audiobook's file, however short.
    package var isPartOfBook = false

    package init(_ ref: MediaRef, info: MediaInfo, form: Form) {
        self.ref = ref
        self.info = info
        self.form = form
    }

    /// Media of which a track tells all that is known.
    package init(_ ref: MediaRef, track: Track, streams: [MediaStream] = []) {
        var info = MediaInfo(kind: track.kind, title: track.title, duration: track.duration, streams: streams)
        info.artist = track.artist
        info.album = track.album
        self.init(ref, info: info, form: Form(track))
        artwork = track.artwork
        subtitles = track.subtitles.map { [SubtitleFile(url: $0)] } ?? []
    }

    /// Best first.
    package var forms: [Form] { [form] + alternatives }

    /// Its names with its best form.
    package var track: Track { track(in: form) }

    package func track(in form: Form) -> Track {
        var track = Track(url: form.url, kind: info.kind, title: info.title, mimeType: form.mimeType)
        track.artist = info.artist
        track.album = info.album
        track.duration = info.duration
        track.artwork = artwork
        track.subtitles = subtitles.first?.url
        track.size = form.size
        track.sampleRate = form.sampleRate
        track.dlnaFeatures = form.dlnaFeatures
        return track
    }

    /// Changes the location of each form, the artwork and the subtitles.
    package mutating func relocate(_ change: (String) throws -> String) rethrows {
        form.url = try change(form.url)
        for index in alternatives.indices { alternatives[index].url = try change(alternatives[index].url) }
        artwork = try artwork.map(change)
        for index in subtitles.indices { subtitles[index].url = try change(subtitles[index].url) }
    }
}
