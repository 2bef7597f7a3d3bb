import HearthBase
import HearthNet
import HubCore
import MediaConversion
import MediaModel

/// Turns a plan into the addresses that a player is given.
extension FormatNegotiator {
    func cue(for item: MediaItem, by plan: Plan, entry: Int, from start: Double) async throws -> Cue {
        let hasTimeline = item.info.kind == .audio || item.info.kind == .video
        let isPlaylist = plan.conversion?.format.isHLS == true && plan.conversion?.duration != nil
        let startsByItself = isPlaylist && hasTimeline && profile.seeking != .byCommand
        let offset = hasTimeline ? offset(of: plan.conversion, in: item, from: start) : nil

        var track = item.track
        track.mimeType = plan.mimeType
        track.subtitles = nil
        if let shown = plan.subtitles { track.subtitles = try await address(of: shown, in: item, from: offset ?? 0) }
        track.subtitleOptions = try await options(plan.subtitleOptions, in: item, from: offset ?? 0)
        var order = Streams.Order(source: item.form.url, mimeType: item.form.mimeType, headers: item.form.headers)
        // With a choice of subtitles, the film has one address whichever are shown.
        order.subtitles = track.subtitleOptions == nil ? track.subtitles : nil
        if let conversion = plan.conversion {
            order.conversion = conversion
            order.start = offset ?? (startsByItself ? start : 0)
            order.stationName = item.info.kind == .radio ? item.info.title : nil
            if conversion.isStill { order.source = try upright(item) }
            if conversion.format.isHLS, let subtitles = plan.subtitles, profile.subtitleForm == .webVTTInPlaylist {
                order.rendition = Streams.Rendition(language: subtitles.language?.code, isShown: plan.showsSubtitles)
            }
            track.url = try services.streams.path(for: order, fileExtension: conversion.format.fileExtension)
            track.describe(conversion, of: item)
        } else if plan.delivery.method == .relay || needsOtherHeaders(item, showing: plan.subtitles) {
            order.mimeType = plan.mimeType
            let fallback = profile.needsExtension && track.kind != .radio ? "mp3" : nil
            track.url = try services.streams.path(for: order, fileExtension: track.fileExtension ?? fallback)
        }
        var cue = try await cue(giving: track, entry: entry)
        cue.track.url += plan.fragment?.description ?? ""
        cue.offset = offset
        cue.start = offset ?? start
        cue.needsWinding = start > 0 && offset == nil && !startsByItself
        cue.seeksByRestarting = offset != nil || hasTimeline && profile.seeking == .byPlaylistStart
        cue.delivery = plan.delivery
        return cue
    }

    /// A cue whose addresses the player can reach.
    func cue(giving track: Track, entry: Int) async throws -> Cue {
        var given = track
        given.url = try await absolute(track.url)
        if let artwork = track.artwork {
            let relayed =
                isOutOfReach(artwork)
                ? try services.streams.path(for: .init(source: artwork), fileExtension: "jpg") : nil
            given.artwork = try await absolute(relayed ?? artwork)
        }
        return Cue(entry: entry, track: given, needsHub: isDecodedByHub || given.url != track.url)
    }

    /// Where a stream of unknown length begins: the hub seeks in one by starting another. Nil for any other.
    private func offset(of conversion: Conversion?, in item: MediaItem, from start: Double) -> Double? {
        guard let conversion, !conversion.isSeekable, !conversion.format.isHLS, !needsOwnSeeking else { return nil }
        guard start > 0, conversion.video != nil, conversion.copiesVideo else { return start }
        return item.info.timeline?.keyframe(before: start) ?? start
    }

    /// Whether one of the hub's files must go under another address than its own.
    private func needsOtherHeaders(_ item: MediaItem, showing chosen: TrackSelection.Subtitles?) -> Bool {
        // The library's addresses can be guessed, so no page may read those.
        if profile.needsCrossOrigin { return item.form.url.hasPrefix(MediaPort.libraryPrefix) }
        // A file's first subtitles are named in a header, which some sets heed above all else.
        return item.form.url.hasPrefix("/") && chosen != item.subtitles.first.map(TrackSelection.Subtitles.file)
    }

    private func options(_ all: [TrackSelection.Subtitles], in item: MediaItem, from offset: Double) async throws
        -> [Track.SubtitleOption]?
    {
        var options: [Track.SubtitleOption] = []
        for subtitles in all {
            let name = subtitles.stream?.title ?? subtitles.language?.name ?? "Subtitles"
            let url = try await address(of: subtitles, in: item, from: offset)
            options.append(Track.SubtitleOption(url: url, language: subtitles.language?.code, name: name))
        }
        return options.isEmpty ? nil : options
    }

    /// The address of subtitles in the player's form, for a stream that begins at `offset`.
    private func address(of subtitles: TrackSelection.Subtitles, in item: MediaItem, from offset: Double) async throws
        -> String
    {
        let (type, fileExtension) =
            profile.subtitleForm == .webVTTFiles ? (Streams.webVTTType, "vtt") : (Streams.subtitleType, "srt")
        var order = Streams.Order(source: item.form.url, mimeType: type, start: offset)
        switch subtitles {
        case .stream(let stream):
            order.headers = item.form.headers
            order.subtitleStream = stream.index
        case .file(let file):
            let isOtherFormat = ["ass", "ssa", "vtt"].contains(WebAddress(file.url)?.path.fileExtension)
            let suitsAsItIs = offset == 0 && !isOtherFormat && !isOutOfReach(file.url)
            if suitsAsItIs, profile.subtitleForm == .srtFile { return try await absolute(file.url) }
            order.source = file.url
        }
        let ending = (subtitles.language.map { $0.code + "." } ?? "") + fileExtension
        return try await absolute(services.streams.path(for: order, fileExtension: ending))
    }

    /// The path of a photo as an upright JPEG. With an extension, ffmpeg would take it for one of a series of files.
    private func upright(_ photo: MediaItem) throws -> String {
        var jpeg = Conversion(.jpg, mimeType: "image/jpeg")
        jpeg.size = .fullHD
        return try services.streams.path(for: .init(source: photo.form.url, conversion: jpeg), fileExtension: nil)
    }

    private func isOutOfReach(_ url: String) -> Bool {
        guard let address = WebAddress(url) else { return false }
        return address.isLoopback || !(address.scheme == "https" ? profile.fetchesHTTPS : profile.fetchesPlainHTTP)
    }

    private func absolute(_ url: String) async throws -> String {
        url.hasPrefix("/") ? try await hubOrigin() + url : url
    }
}

extension Track {
    fileprivate mutating func describe(_ conversion: Conversion, of item: MediaItem) {
        if kind == .video, conversion.format.kind == .audio { kind = .audio }
        describe(conversion.transfer)
        size = conversion.length.map(Int64.init)
        duration = kind == .image ? nil : conversion.duration
        sampleRate = nil
        hasMP4Segments = (conversion.format == .hlsMP4).ifTrue
    }
}
