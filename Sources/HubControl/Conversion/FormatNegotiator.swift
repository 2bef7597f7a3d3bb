import HearthBase
import HearthNet
import HubCore
import MediaModel

/// The last step before a player, and the only one that turns an item into a URL.
///
/// It chooses how the player gets the item: straight from its source if it can, else relayed, remuxed or converted.
struct FormatNegotiator: Sendable {
    let formats: PlayerFormats
    /// The hub's media port as the player reaches it, such as `http://192.168.1.2:8721`. Asking may open the port.
    let hubOrigin: @Sendable () async throws -> String
    let streams: Streams
    let files: CastLibrary
    let libraries: LibraryOrigins
    /// Whether the player must be able to seek by itself, as one with its own queue must.
    let needsByteSeek: Bool

    /// - Parameters:
    ///   - start: Where a conversion should begin. The cue's `offset` tells whether that was done.
    ///   - refusedType: A type that the player has just refused, whatever its list says.
    func cue(for item: MediaItem, entry: Int = 0, from start: Double = 0, refusedType: String? = nil) async throws
        -> TrackWatch.Cue
    {
        let item = libraries.following(try await files.revived(item))
        if WebAddress(item.form.url) != nil { _ = try item.ref.namedBy.checked(item.form.url) }
        var probed = item.info.knowsCodecs ? item.info : nil
        if let direct = directTrack(of: item, refusedType: refusedType) {
            // Lists name containers only. What is inside is looked at just for players known to be fussy.
            let isFussy = direct.kind == .video && !formats.refusedCodecs.isEmpty && !item.ref.isLive
            if isFussy, probed == nil {
                probed = await attempt("Probing") { try await MediaProbe.info(of: absolute(direct.url)) }
            }
            let codecs = [probed?.audio?.codec, probed?.video?.codec].compactMap(\.self)
            if !isFussy || formats.refusedCodecs.isDisjoint(with: codecs) {
                return try await cue(for: reachable(direct), entry: entry, offset: nil)
            }
        }
        // Whoever learnt a conversion's address could fetch it, and a live stream is for its player alone.
        guard !item.ref.isLive else {
            throw Failure(
                .unsupported, "It takes live sound in no form that the hub sends.", hint: "Choose another player.")
        }
        return try await converted(item.track, probed: probed, entry: entry, from: start, refusedType: refusedType)
    }

    /// The best form that the player takes as it is.
    private func directTrack(of item: MediaItem, refusedType: String?) -> Track? {
        // A live picture has one form, which players take under many names.
        if item.ref.isLive, item.info.kind == .video { return item.track }
        var forms = item.forms
        if item.ref.isLive, let only = formats.liveSoundType { forms.removeAll { $0.mimeType != only } }
        return forms.lazy.compactMap { accepted(item.track(in: $0), refusedType: refusedType) }.first
    }

    /// The track under the player's name for its type, or nil if the player does not take it.
    private func accepted(_ track: Track, refusedType: String?) -> Track? {
        guard (track.sampleRate ?? 0) <= (formats.highestSampleRate ?? .max) else { return nil }
        guard let type = track.mimeType else { return refusedType == nil ? track : nil }
        guard MIMEType.canonical(type) != refusedType.map(MIMEType.canonical) else { return nil }
        var track = track
        track.mimeType = formats.spelling(of: type)
        return track.mimeType == nil ? nil : track
    }

    private func reachable(_ track: Track) throws -> Track {
        guard let address = WebAddress(track.url) else { return track }
        let lacksExtension = formats.needsExtension && track.kind != .radio && MediaType(path: address.path) == nil
        guard lacksExtension || isOutOfReach(address) else { return track }
        var relayed = track
        let order = Streams.Order(source: track.url, mimeType: track.mimeType)
        relayed.url = try streams.path(for: order, fileExtension: track.fileExtension ?? (lacksExtension ? "mp3" : nil))
        return relayed
    }

    private func converted(
        _ source: Track, probed: MediaInfo?, entry: Int, from start: Double, refusedType: String?
    )
        async throws -> TrackWatch.Cue
    {
        let what = "\(source.title ?? source.url) (\(source.mimeType ?? "of unknown type"))"
        let info: MediaInfo
        do {
            info = if let probed { probed } else { try await MediaProbe.info(of: absolute(source.url)) }
        } catch let failure as Failure {
            throw Failure(
                failure.kind, "It cannot take \(what), and converting failed: \(failure.message)",
                hint: failure.hint ?? "Check that the media plays elsewhere.")
        }
        guard
            let plan = Conversion.plan(
                info, kind: source.kind, for: formats, refusedType: refusedType, needsByteSeek: needsByteSeek)
        else {
            throw Failure(
                .unsupported, "It cannot take \(what), nor anything that this converts to.",
                hint: "Choose another player with -d.")
        }
        // The hub seeks in a stream of unknown length by starting another.
        let hasTimeline = source.kind == .audio || source.kind == .video
        let offset = hasTimeline && plan.length == nil && !needsByteSeek ? start : nil
        var track = source
        if source.kind == .video, plan.format.traits.kind == .audio {
            track.kind = .audio
            track.subtitles = nil
        }
        if let subtitles = track.subtitles, let offset, offset > 0 {
            let order = Streams.Order(source: subtitles, mimeType: Streams.subtitleType, start: offset)
            track.subtitles = try streams.path(for: order, fileExtension: "srt")
        }
        var order = Streams.Order(source: source.url, mimeType: source.mimeType, conversion: plan, start: offset ?? 0)
        order.subtitles = try await sideline(track.subtitles, fileExtension: "srt")
        track.url = try streams.path(for: order, fileExtension: plan.format.rawValue)
        track.mimeType = plan.mimeType
        track.describe(plan.transfer)
        track.size = plan.length.map(Int64.init)
        track.duration = source.kind == .image ? nil : plan.duration
        track.sampleRate = nil
        return try await cue(for: track, entry: entry, offset: offset)
    }

    private func cue(for track: Track, entry: Int, offset: Double?) async throws -> TrackWatch.Cue {
        var given = track
        given.url = try await absolute(track.url)
        given.artwork = try await sideline(track.artwork, fileExtension: "jpg")
        given.subtitles = try await sideline(track.subtitles, fileExtension: "srt")
        return TrackWatch.Cue(entry: entry, track: given, offset: offset, needsHub: given.url != track.url)
    }

    /// The address at which the player gets a picture or subtitles.
    private func sideline(_ url: String?, fileExtension: String) async throws -> String? {
        guard let url else { return nil }
        guard let address = WebAddress(url), isOutOfReach(address) else { return try await absolute(url) }
        return try await absolute(streams.path(for: Streams.Order(source: url), fileExtension: fileExtension))
    }

    private func isOutOfReach(_ address: WebAddress) -> Bool {
        address.scheme == "https" && !formats.fetchesHTTPS || address.isLoopback
    }

    private func absolute(_ url: String) async throws -> String {
        url.hasPrefix("/") ? try await hubOrigin() + url : url
    }
}
