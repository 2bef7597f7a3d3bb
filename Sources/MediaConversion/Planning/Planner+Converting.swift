import HearthBase
import MediaModel

/// Chooses the cheapest conversion into a form that the player takes.
extension Planner {
    /// A copy is cut only at key frames, so with none for this long, a segment would be too large.
    private static let longestSegment = 60.0
    /// The longest that a slide can be set to last.
    private static let stillSeconds = 3600.0
    /// The largest JPEG that DLNA has a profile for.
    private static let largestPhoto = PictureSize(4096, 4096)

    func converted(because reason: String) throws(Failure) -> Plan {
        guard let conversion = info.kind == .image ? photoConversion : cheapestConversion else {
            let what = "\(info.title ?? item.form.url) (\(item.form.mimeType ?? "of unknown type"))"
            throw Failure(
                .unsupported, "It cannot take \(what), nor anything that this converts to.",
                hint: "Choose another player with -d.")
        }
        let isRemux = conversion.format != .jpg && !conversion.encodesVideo && conversion.copiesAudio
        let delivery = Delivery(isRemux ? .remux : .convert, summary: summary(of: conversion), reason: reason)
        var plan = Plan(conversion: conversion, mimeType: conversion.mimeType, delivery: delivery)
        guard conversion.format.kind == .video, !conversion.isStill, conversion.burntSubtitles == nil else {
            return plan
        }
        plan.subtitles = selection.subtitles
        plan.subtitleOptions = subtitleOptions
        // A conversion leaves out the subtitles that the player's own menu would have offered.
        if plan.subtitles == nil, profile.hasSubtitleMenu, !selection.areSubtitlesOff {
            plan.subtitles = selection.allSubtitles.first { $0.stream?.isText == true }
            plan.showsSubtitles = false
        }
        return plan
    }

    private var photoConversion: Conversion? {
        if let type = profile.spelling(of: "image/jpeg"), !context.caution.avoidedTypes.contains(type) {
            var conversion = Conversion(.jpg, mimeType: type)
            conversion.size = profile.limits(of: "mjpeg")?.size ?? Self.largestPhoto
            return conversion
        }
        guard profile.takesPhotosAsVideo else { return nil }
        var conversion = Conversion(.hls, mimeType: MIMEType.hls)
        conversion.isStill = true
        conversion.duration = Self.stillSeconds
        conversion.size = .fullHD
        return conversion
    }

    private var cheapestConversion: Conversion? {
        let videos = info.kind == .video && selection.video != nil ? conversions(to: .video) : []
        // A speaker that is given a video plays its sound.
        let isSpeaker = !profile.takes(.video) || context.caution.avoidedTypes.isEmpty
        let wantsSound = videos.isEmpty && (isSpeaker || selection.video == nil) && selection.audio != nil
        let candidates = wantsSound ? conversions(to: .audio) : videos
        let seekable = candidates.filter(\.isSeekable)
        return (context.needsOwnSeeking && !seekable.isEmpty ? seekable : candidates).min { cost($0) < cost($1) }
    }

    private func cost(_ conversion: Conversion) -> Int {
        let encoding = (conversion.encodesVideo ? 8 : 0) + (conversion.copiesAudio ? 0 : 4)
        // Every player that takes radio takes it as MP3.
        let isOddRadio = info.kind == .radio && conversion.format != .mp3
        let isSecondChoice = conversion.format.kind == .video && conversion.format.isHLS != profile.prefersHLS
        return encoding + (isOddRadio || isSecondChoice ? 1 : 0)
    }

    private func conversions(to kind: MediaKind) -> [Conversion] {
        StreamFormat.allCases.filter { $0.kind == kind }.compactMap { format in
            mimeType(for: format).map { conversion(to: format, mimeType: $0) }
        }.filter(isDeliverable)
    }

    /// The player's name for a format, if it takes it.
    private func mimeType(for format: StreamFormat) -> String? {
        let types = format.traits.mimeTypes.filter { !context.caution.avoidedTypes.contains(MIMEType.canonical($0)) }
        guard let segments = format.segments else { return types.lazy.compactMap(profile.spelling).first }
        let takesIt = profile.segments.contains(segments) && profile.takes(format.kind)
        return takesIt ? types.first.map { profile.lists($0) ? profile.spelling(of: $0) ?? $0 : $0 } : nil
    }

    private func isDeliverable(_ conversion: Conversion) -> Bool {
        let format = conversion.format
        if info.kind == .radio {
            let isItsType = profile.liveSoundType.map(format.traits.mimeTypes.contains) ?? true
            return isItsType && format != .wav && !format.isHLS
        }
        if format.isHLS {
            // Sound, and what has no end, are simpler as one stream for a player that takes that.
            return profile.rangeDemand == .all || format.kind == .video && conversion.duration != nil
        }
        if needsPlaylistStart || format == .wav && conversion.length == nil { return false }
        let demandsRanges = profile.rangeDemand == .all || profile.rangeDemand == .mp4 && format == .mp4
        return conversion.isSeekable || !demandsRanges
    }

    private func conversion(to format: StreamFormat, mimeType: String) -> Conversion {
        var conversion = Conversion(format, mimeType: mimeType)
        conversion.duration = info.kind == .radio ? nil : info.duration.flatMap(MediaInfo.plausible)
        conversion.readsFromStart = info.timeline?.isIrregular == true
        conversion.isBroadcast = ["mpegts", "mpeg"].contains(info.container)
        conversion.audio = selection.audio
        conversion.hasFramedAAC = selection.audio?.codec == "aac" && ["mpegts", "hls", "aac"].contains(info.container)
        conversion.copiesAudio = selection.audio.map { canCopy(sound: $0, in: conversion) } ?? true
        conversion.sampleRate = (selection.audio?.sampleRate ?? 44_100).isMultiple(of: 11_025) ? 44_100 : 48_000
        conversion.channels = selection.audio?.channels == 1 ? 1 : 2
        if format == .l16 {
            conversion.mimeType = "audio/L16;rate=\(conversion.sampleRate);channels=\(conversion.channels)"
        }
        guard format.kind == .video, let video = selection.video else { return conversion }
        conversion.video = video
        conversion.isPictureInOrder = video.reordersFrames == false && Self.isDescriptive(info.container)
        conversion.burntSubtitles = selection.subtitles?.isPicture == true ? selection.subtitles?.stream?.index : nil
        conversion.copiesVideo = conversion.burntSubtitles == nil && canCopy(picture: video, into: format)
        if !conversion.copiesVideo { conversion.size = encodedSize(of: video, tallest: context.tallestPicture) }
        return conversion
    }

    private static func isDescriptive(_ container: String?) -> Bool { container == "matroska" || container == "mov" }

    private func canCopy(_ stream: MediaStream, held: Set<String>, into format: StreamFormat) -> Bool {
        let staysInItsContainer = item.form.mimeType.map(MIMEType.canonical).map(format.traits.mimeTypes.contains)
        return held.contains(stream.codec ?? "")
            && profile.shortfall(decoding: stream, inItsOwnContainer: staysInItsContainer == true) == nil
    }

    private func canCopy(sound: MediaStream, in conversion: Conversion) -> Bool {
        // Matroska needs the codec's set-up before the first packet, and a broadcast has it only inside them.
        let lacksSetUp = conversion.format == .mkv && conversion.hasFramedAAC
        return !lacksSetUp && context.caution.level < .convertingSound
            && canCopy(sound, held: conversion.format.traits.copiedAudio, into: conversion.format)
    }

    private func canCopy(picture: MediaStream, into format: StreamFormat) -> Bool {
        let losesRotation = picture.isTurned && !(format == .mp4 && profile.turnsVideo)
        let gap = info.timeline?.longestGap(until: info.duration) ?? 0
        let cannotBeCut = format.isHLS && gap > Self.longestSegment
        // Apple's players take HEVC only in fragments of MP4.
        let belongsInMP4 = format == .hls && picture.codec == "hevc" && profile.segments.contains(.fragmentedMP4)
        let isHindered = losesRotation || cannotBeCut || belongsInMP4 || picture.lacksTimestamps
        return !isHindered && context.caution.level < .convertingAll
            && canCopy(picture, held: format.traits.copiedVideo, into: format)
    }

    /// The picture as it is shown, upright and with square pixels, shrunk to fit full HD and the player.
    private func encodedSize(of video: MediaStream, tallest: Int?) -> PictureSize {
        let stored = video.size ?? .fullHD
        let isOnItsSide = video.rotation == 90 || video.rotation == 270
        let wide = Double(stored.width) * (video.pixelAspect ?? 1)
        let width = isOnItsSide ? Double(stored.height) : wide
        let height = isOnItsSide ? wide : Double(stored.height)
        let limits = profile.limits(of: "h264")
        // Below level 4.2, full HD has at most 30 frames a second.
        let isTooFast = (limits?.level ?? .max) < 42 && (video.frameRate ?? 0) > 30.5
        let decoded = isTooFast ? 720 : limits?.size?.height ?? .max
        let lines = Double(min(tallest ?? .max, decoded, PictureSize.fullHD.height))
        let scale = min(1, lines / height, lines * 16 / 9 / width)
        func even(_ length: Double) -> Int { max(2, Int(clamping: length * scale / 2) * 2) }
        return PictureSize(even(width), even(height))
    }

    private func summary(of conversion: Conversion) -> String {
        if info.kind == .image { return conversion.isStill ? "shown as a video" : "converted to JPEG" }
        let traits = conversion.format.traits
        var parts: [String] = []
        if let video = conversion.video {
            let target = MediaStream(.video, codec: traits.videoCodec).codecName
            parts.append(conversion.copiesVideo ? "video copied" : "\(video.codecName) to \(target)")
            if let size = conversion.size {
                if video.isHDR { parts.append("HDR tone-mapped") }
                if size != encodedSize(of: video, tallest: nil) {
                    parts.append("lowered to \(size), since this machine is too slow for more")
                }
            }
        }
        if let audio = conversion.audio {
            let target = conversion.format == .wav ? "WAV" : MediaStream(.audio, codec: traits.audioCodec).codecName
            parts.append(conversion.copiesAudio ? "sound copied" : "\(audio.codecName) to \(target)")
        }
        if conversion.burntSubtitles != nil { parts.append("subtitles burnt in") }
        return parts.joined(separator: "; ")
    }
}
