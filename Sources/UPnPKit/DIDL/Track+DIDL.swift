import MediaModel

extension Track {
    /// A DIDL object in one of its forms.
    package init(_ object: DIDLObject, resource: DIDLResource?) {
        let type = resource?.protocolInfo.mimeType
        self.init(
            url: resource?.url ?? "", kind: MediaKind(object), title: object.displayTitle,
            mimeType: type?.contains("*") == true ? nil : type)
        artist = object.artist
        album = object.album
        subtitles = object.subtitleURL
        let thumbnail = object.resources.last { $0.protocolInfo.mimeType.hasPrefix("image/") }
        // A JPEG_TN has only 160 pixels.
        artwork = (object.artwork.first { $0.profile != "JPEG_TN" } ?? object.artwork.first)?.url ?? thumbnail?.url
        duration = resource?.duration ?? object.duration
        size = resource?.size
        sampleRate = resource?.sampleRate
        dlnaFeatures = resource.flatMap { $0.protocolInfo.details == "*" ? nil : $0.protocolInfo.details }
        if let text = object.streamContent { show(StreamTitle(parsing: text)) }
    }

    /// What a player says it holds. Nil if that is nothing.
    package init?(reported uri: String?, object: DIDLObject?) {
        if let object {
            self.init(object, resource: object.resources.first { $0.url == uri } ?? object.resources.first)
        } else {
            self.init(url: "")
        }
        url = uri ?? ""
        if url.isEmpty, title == nil { return nil }
    }

    /// Complete, and with a `res` equal to the address: upmpdcli and Sonos refuse less.
    package var didl: DIDLObject {
        let classes: [MediaKind: String] = [
            .video: DIDLClass.video, .image: DIDLClass.photo, .radio: DIDLClass.broadcast,
        ]
        var object = DIDLObject(
            id: "1", parentID: "0", title: title ?? url, upnpClass: classes[kind] ?? DIDLClass.track)
        object.creator = artist
        object.album = album
        object.subtitleURL = subtitles
        object.artists = artist.map { [.init($0)] } ?? []
        object.artwork = artwork.map { [.init($0)] } ?? []
        var info = ProtocolInfo(mimeType: mimeType ?? "*")
        info.details = dlnaFeatures ?? "*"
        object.resources = [DIDLResource(url: url, protocolInfo: info, size: size, duration: duration)]
        return object
    }

    package var metadata: String { DIDL.document([didl]) }
}

extension MediaKind {
    package init(_ object: DIDLObject) {
        let classes: KeyValuePairs<String, MediaKind> = [
            DIDLClass.broadcast: .radio, DIDLClass.audio: .audio, DIDLClass.video: .video, DIDLClass.image: .image,
        ]
        self =
            classes.first { object.upnpClass.hasPrefix($0.key) }?.value
            ?? object.resources.first.flatMap { MediaKind(mimeType: $0.protocolInfo.mimeType) } ?? .audio
    }
}
