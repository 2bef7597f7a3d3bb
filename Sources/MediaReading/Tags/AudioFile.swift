import CTags
import HearthBase
import MediaModel

/// Reads one audio file: by TagLib, and by ffmpeg for the sound that TagLib does not know and for chapters.
struct AudioFile {
    /// More than 99 tracks with 100 indexes each.
    private static let largestCueBlock = 128 << 10

    private let file: OpenFile
    private let request: ReadingRequest
    private let folder: MusicFolder

    init(_ file: OpenFile, _ request: ReadingRequest, in folder: MusicFolder) {
        self.folder = folder
        self.file = file
        self.request = request
    }

    /// Nil if it has no sound that can be decoded.
    func details() throws -> MediaDetails? {
        let found = ctags_read(file.descriptor, file.size, request.form, request.encoding)
        var sheet = TagSheet()
        UnsafeRawBufferPointer(start: found.properties, count: found.properties_size)
            .withMemoryRebound(to: UInt8.self) { sheet.add(list: $0) }
        var details = MediaDetails(found)
        var media: OpenMedia?
        if details.sampleRate == nil || details.milliseconds == nil {
            media = try OpenMedia.opening(file)
            if let media, details.takeSound(from: media) {
                for (name, value) in media.tags { sheet.add(name, value) }
            }
            guard details.sampleRate != nil else { return nil }
        }
        sheet.describe(&details, in: folder)
        details.isSpoken =
            details.isSpoken || request.form == "m4b" || folder.holdsBooks
            || details.names(as: .genre).contains(where: MusicFolder.isWordForBooks)
        if details.isSpoken, details.parts.isEmpty {
            details.parts = attempt("Reading chapters") { try (media ?? OpenMedia.opening(file))?.chapters ?? [] } ?? []
        } else if request.form == "mka" {
            details.parts = media?.chapters ?? []
        }
        if found.cue_block_size > 0, let rate = details.sampleRate {
            let block = try file.read(at: found.cue_block_start, count: min(found.cue_block_size, Self.largestCueBlock))
            details.parts = CueSheet.parts(ofFLACBlock: block, sampleRate: rate)
        }
        if let text = sheet[.cueSheet].first {
            let cue = attempt("Reading the cue sheet in \(request.path)") { try CueSheet(Array(text.utf8)) }
            if let cue, cue.files.count == 1 { details.apply(cue, parts: cue.files[0].parts, in: folder) }
        }
        return details
    }
}

extension MediaDetails {
    fileprivate init(_ found: ctags_audio) {
        func number(_ field: some BinaryInteger, _ quantity: Quantity) -> Int? {
            field > 0 && quantity.holds(Int(field)) ? Int(field) : nil
        }
        self.init()
        milliseconds = number(found.milliseconds, .milliseconds)
        frames = number(found.frames, .bytes)
        bitsPerSecond = number(found.kilobits_per_second, .count).map { $0 * 1000 }
        sampleRate = number(found.sample_rate, .sampleRate)
        channels = number(found.channels, .channels)
        bitsPerSample = number(found.bits_per_sample, .bitsPerSample)
        picture = found.has_front_cover ? .frontCover : found.has_other_picture ? .other : .none
    }

    /// False if it has none that ffmpeg can decode.
    fileprivate mutating func takeSound(from media: OpenMedia) -> Bool {
        var survey = PacketSurvey(media)
        // Raw sound has no header that tells its length.
        survey.findTimeline()
        guard let sound = survey.info.audio, let codec = sound.codec, let rate = sound.sampleRate else { return false }
        // ffmpeg counts DSD in bytes, each of which holds eight samples of one bit.
        let isDSD = codec.hasPrefix("dsd_") || codec == "dst"
        sampleRate = isDSD ? rate * 8 : rate
        bitsPerSample = isDSD ? 1 : sound.bitsPerSample
        channels = sound.channels
        milliseconds = survey.info.duration.map { Int(clamping: $0 * 1000) }
        frames = nil
        bitsPerSecond = media.bitsPerSecond
        // ffmpeg takes the picture out too, so one that it does not find, as in DFF, is of no use.
        picture = media.cover.map { $0.isFront ? .frontCover : .other } ?? .none
        return true
    }
}
