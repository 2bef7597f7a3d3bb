import HearthBase
import MediaConversion
import MediaModel

/// A `Streams.Order` as it is saved. It is frozen: a member is never renamed or removed, and a new one is optional.
/// Its text is also the key by which an order gets the same address again.
struct SavedOrder: Codable {
    private struct SavedRendition: Codable {
        let language: String?
        let isShown: Bool
    }

    private let source: String
    private let mimeType: String?
    private let conversion: SavedConversion?
    private let start: Double
    private let subtitles: String?
    // Since format 3
    private let headers: [String: String]?
    private let subtitleStream: Int?
    private let rendition: SavedRendition?
    private let stationName: String?

    init(_ order: Streams.Order) {
        source = order.source
        mimeType = order.mimeType
        conversion = order.conversion.map(SavedConversion.init)
        start = order.start
        subtitles = order.subtitles
        headers = order.headers.isEmpty ? nil : order.headers
        subtitleStream = order.subtitleStream
        rendition = order.rendition.map { SavedRendition(language: $0.language, isShown: $0.isShown) }
        stationName = order.stationName
    }

    func order() throws -> Streams.Order {
        Streams.Order(
            source: source, mimeType: mimeType, headers: headers ?? [:], conversion: try conversion?.conversion(),
            start: start, subtitles: subtitles, subtitleStream: subtitleStream,
            rendition: rendition.map { Streams.Rendition(language: $0.language, isShown: $0.isShown) },
            stationName: stationName)
    }
}

private struct SavedConversion: Codable {
    private let format: String
    private let mimeType: String
    private let copiesAudio: Bool
    private let copiesVideo: Bool
    private let sampleRate: Int
    private let channels: Int
    private let duration: Double?
    // Since format 3. A flag that is false is left out.
    private let video: SavedStream?
    private let audio: SavedStream?
    private let burntSubtitles: Int?
    private let width: Int?
    private let height: Int?
    private let readsFromStart: Bool?
    private let isBroadcast: Bool?
    private let hasFramedAAC: Bool?
    private let isPictureInOrder: Bool?
    private let isStill: Bool?

    init(_ conversion: Conversion) {
        format = conversion.format.rawValue
        mimeType = conversion.mimeType
        copiesAudio = conversion.copiesAudio
        copiesVideo = conversion.copiesVideo
        sampleRate = conversion.sampleRate
        channels = conversion.channels
        duration = conversion.duration
        video = conversion.video.map(SavedStream.init)
        audio = conversion.audio.map(SavedStream.init)
        burntSubtitles = conversion.burntSubtitles
        width = conversion.size?.width
        height = conversion.size?.height
        readsFromStart = conversion.readsFromStart.ifTrue
        isBroadcast = conversion.isBroadcast.ifTrue
        hasFramedAAC = conversion.hasFramedAAC.ifTrue
        isPictureInOrder = conversion.isPictureInOrder.ifTrue
        isStill = conversion.isStill.ifTrue
    }

    func conversion() throws -> Conversion {
        guard let known = StreamFormat(rawValue: format) else {
            throw Failure(.system, "A saved stream has the unknown format \(format).")
        }
        var conversion = Conversion(known, mimeType: mimeType)
        conversion.copiesAudio = copiesAudio
        conversion.copiesVideo = copiesVideo
        conversion.sampleRate = sampleRate
        conversion.channels = channels
        conversion.duration = duration
        conversion.video = video?.stream
        conversion.audio = audio?.stream
        conversion.burntSubtitles = burntSubtitles
        if let width, let height { conversion.size = PictureSize(width, height) }
        conversion.readsFromStart = readsFromStart == true
        conversion.isBroadcast = isBroadcast == true
        conversion.hasFramedAAC = hasFramedAAC == true
        conversion.isPictureInOrder = isPictureInOrder == true
        conversion.isStill = isStill == true
        return conversion
    }
}

extension Bool {
    /// For a saved flag that older records lack.
    var ifTrue: Bool? { self ? true : nil }
}
