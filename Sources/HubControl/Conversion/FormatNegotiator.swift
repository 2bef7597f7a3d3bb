import HearthNet
import MediaLibrary
import UPnPKit

/// Chooses how one player gets an item: straight from its source if it can, else relayed, remuxed or converted.
struct Fitter: Sendable {
    let formats: PlayerFormats
    /// The hub's UPnP port as the player reaches it, such as `http://192.168.1.2:8721`. Asking may open the port.
    let hubOrigin: @Sendable () async throws -> String
    let streams: Streams
    let files: CastLibrary
    /// Whether the player must be able to seek by itself, as one with its own queue must.
    let needsByteSeek: Bool

    /// - Parameters:
    ///   - start: Where a conversion should begin. The cue's `offset` tells whether that was done.
    ///   - refusedType: A type that the player has just refused, whatever its list says.
    func fit(_ item: MediaItem, entry: Int = 0, from start: Double = 0, refusedType: String? = nil) async throws
        -> TrackWatch.Cue
    {
        let item = try await files.revived(item)
        let direct = item.forms.lazy.compactMap { accepted($0, refusedType: refusedType) }.first
        var probe: MediaProbe?
        if let direct {
            // Lists name containers only. What is inside is looked at just for players known to be fussy.
            let isFussy = direct.kind == .video && !formats.refusedCodecs.isEmpty
            probe = isFussy ? try? await MediaProbe.of(absolute(direct.url)) : nil
            guard [probe?.audioCodec, probe?.videoCodec].contains(where: { formats.refusedCodecs.contains($0 ?? "") })
            else {
                return try await cue(for: reachable(direct), entry: entry, offset: nil)
            }
        }
        return try await converted(item.track, probe: probe, entry: entry, from: start, refusedType: refusedType)
    }

    /// The track under the player's name for its type, or nil if the player does not take it.
    private func accepted(_ track: Track, refusedType: String?) -> Track? {
        guard track.sampleRate ?? 0 <= formats.highestSampleRate ?? .max else { return nil }
        guard let type = track.mimeType else { return refusedType == nil ? track : nil }
        guard ProtocolInfo.canonical(type) != refusedType.map(ProtocolInfo.canonical) else { return nil }
        var track = track
        track.mimeType = formats.accepted.isEmpty ? type : formats.accepted.spelling(of: type)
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
        _ source: Track, probe known: MediaProbe?, entry: Int, from start: Double, refusedType: String?
    )
        async throws -> TrackWatch.Cue
    {
        let what = "\(source.title ?? source.url) (\(source.mimeType ?? "of unknown type"))"
        let probe: MediaProbe
        do {
            probe = if let known { known } else { try await MediaProbe.of(absolute(source.url)) }
        } catch let failure as Failure {
            throw Failure(
                failure.kind, "It cannot take \(what), and converting failed: \(failure.message)",
                hint: failure.hint ?? "Check that the media plays elsewhere.")
        }
        guard
            let plan = Conversion.plan(
                probe, kind: source.kind, for: formats, refusedType: refusedType, needsByteSeek: needsByteSeek)
        else {
            throw Failure(
                .unsupported, "It cannot take \(what), nor anything that this converts to.",
                hint: "Choose another player with -d.")
        }
        // The hub seeks in a stream of unknown length by starting another.
        let offset: Double? =
            plan.length == nil && !needsByteSeek && source.kind != .radio && source.kind != .image ? start : nil
        var track = source
        if source.kind == .video, plan.format.traits.kind == .audio { (track.kind, track.subtitles) = (.audio, nil) }
        if let subtitles = track.subtitles, let offset, offset > 0 {
            let order = Streams.Order(source: subtitles, mimeType: Streams.subtitleType, start: offset)
            track.subtitles = try streams.path(for: order, fileExtension: "srt")
        }
        var order = Streams.Order(source: source.url, mimeType: source.mimeType, conversion: plan, start: offset ?? 0)
        order.subtitles = try await sideline(track.subtitles, fileExtension: "srt")
        track.url = try streams.path(for: order, fileExtension: plan.format.rawValue)
        (track.mimeType, track.dlnaFeatures, track.size) = (
            plan.mimeType, plan.features.description, plan.length.map(Int64.init)
        )
        (track.duration, track.sampleRate) = (source.kind == .image ? nil : plan.duration, nil)
        return try await cue(for: track, entry: entry, offset: offset)
    }

    private func cue(for track: Track, entry: Int, offset: Double?) async throws -> TrackWatch.Cue {
        var fitted = track
        fitted.url = try await absolute(track.url)
        fitted.artwork = try await sideline(track.artwork, fileExtension: "jpg")
        fitted.subtitles = try await sideline(track.subtitles, fileExtension: "srt")
        return TrackWatch.Cue(entry: entry, track: fitted, offset: offset, needsHub: fitted.url != track.url)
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
