import HearthBase
import HearthNet
import MediaModel

/// Decides how a player gets some media, changing as little as it can. It does no input or output.
///
/// This file says whether the media can go as it is; `Planner+Converting.swift` chooses what it otherwise becomes.
package struct Planner: Sendable {
    private static let mostSubtitleOptions = 40

    let item: MediaItem
    let profile: PlayerProfile
    let context: PlanningContext
    package let selection: TrackSelection

    /// - Parameter item: Its info is what a probe found. Without codecs, it is judged by its type alone.
    package init(_ item: MediaItem, for profile: PlayerProfile, context: PlanningContext = PlanningContext()) {
        self.item = item
        self.profile = profile
        self.context = context
        selection = TrackSelection(item, preference: context.preference, profile: profile)
    }

    var info: MediaInfo { item.info }

    package func plan() throws(Failure) -> Plan {
        try checkThatItCanBePlayed()
        if let obstacle { return try converted(because: obstacle) }
        let delivery = reasonToRelay.map { Delivery(.relay, summary: "relayed as it is", reason: $0) } ?? .direct
        var plan = Plan(mimeType: item.form.mimeType.flatMap(profile.spelling), delivery: delivery)
        let inside = info.streams.filter { $0.kind == .subtitle }
        if profile.trackPicking == .asTold, selection.allAudio.count > 1 || !inside.isEmpty {
            plan.fragment = TrackFragment(
                audio: selection.audio.flatMap(selection.allAudio.firstIndex) ?? 0,
                subtitles: selection.subtitles?.stream.flatMap(inside.firstIndex))
        }
        if plan.fragment?.subtitles == nil { plan.subtitles = selection.subtitles }
        plan.subtitleOptions = subtitleOptions
        return plan
    }

    /// Past the first of very many, only the chosen ones are among them.
    var subtitleOptions: [TrackSelection.Subtitles] {
        guard profile.subtitleForm == .webVTTFiles, info.kind == .video else { return [] }
        let texts = selection.allSubtitles.filter { !$0.isPicture }
        let first = Array(texts.prefix(Self.mostSubtitleOptions))
        return first + texts.dropFirst(first.count).filter { $0 == selection.subtitles }
    }

    /// Why the player cannot have the media as it is, as a sentence. Nil if it can.
    package var obstacle: String? {
        containerObstacle ?? (info.kind == .image ? photoObstacle : streamObstacle ?? trackObstacle ?? seekingObstacle)
            ?? (context.caution.level == .trusting ? nil : "It has failed on media of this kind.")
    }

    private func checkThatItCanBePlayed() throws(Failure) {
        guard info.container != nil else { return }
        let chosen = [selection.video, selection.audio].compactMap(\.self)
        if chosen.contains(where: \.isEncrypted) || chosen.isEmpty && info.streams.contains(where: \.isEncrypted) {
            throw Failure(.invalid, "It is encrypted.", hint: "Only its seller's own app can play it.")
        }
        guard !chosen.isEmpty else { throw Failure(.invalid, "It has no picture or sound that can be decoded.") }
    }

    private var containerObstacle: String? {
        guard let type = item.form.mimeType else { return nil }
        if profile.spelling(of: type) == nil { return "It does not take \(MIMEType.canonical(type))." }
        // A list's addresses would lead past a relay.
        if info.isAdaptiveList || MIMEType.isAdaptiveList(type) { return reasonToRelay }
        let lacksRanges = profile.rangeDemand == .all && info.kind == .video && item.form.lacksRanges
        return lacksRanges ? "It needs ranges, which the source does not give." : nil
    }

    private var reasonToRelay: String? {
        guard let address = WebAddress(item.form.url) else { return nil }
        if address.isLoopback { return "It cannot reach this machine's loopback address." }
        if address.scheme == "https", !profile.fetchesHTTPS { return "It cannot fetch HTTPS." }
        if address.scheme == "http", !profile.fetchesPlainHTTP { return "A secure page cannot fetch plain HTTP." }
        if !item.form.headers.isEmpty { return "The site demands headers that it does not send." }
        if profile.needsCrossOrigin, !subtitleOptions.isEmpty {
            return "It takes subtitles only with a film from the hub."
        }
        let isFile = info.kind != .radio && item.form.mimeType.map(MIMEType.isAdaptiveList) != true
        let lacksExtension = profile.needsExtension && isFile && MediaType(path: address.path) == nil
        return lacksExtension ? "It needs an address that ends like a file's name." : nil
    }

    private var photoObstacle: String? {
        // A player whose list has a wildcard, as Kodi's has, still shows only the usual kinds.
        if let type = item.form.mimeType, !["image/jpeg", "image/png"].contains(type), !profile.lists(type) {
            return "It does not name \(type) among its formats."
        }
        guard let photo = info.video else { return nil }
        let turnsIt = profile.turnsPhotos && item.form.mimeType == "image/jpeg"
        if photo.isTurned, !turnsIt { return "It would not show the photo upright." }
        return profile.limits(of: "mjpeg")?.excess(of: photo).map { _ in "The photo is too large for it." }
    }

    private var streamObstacle: String? {
        for stream in [selection.video, selection.audio].compactMap(\.self) {
            if let shortfall = profile.shortfall(decoding: stream, inItsOwnContainer: true) {
                return "It cannot decode \(shortfall)."
            }
        }
        return selection.video?.isTurned == true && !profile.turnsVideo ? "It would not turn the picture." : nil
    }

    private var trackObstacle: String? {
        guard profile.trackPicking != .asTold, !info.isAdaptiveList || item.choices != TrackChoices() else {
            return nil
        }
        let marked = selection.allAudio.first(where: \.isDefault) ?? selection.allAudio.first
        let isItsOwnPick =
            selection.audio == marked && (profile.trackPicking == .defaultTrack || marked == selection.allAudio.first)
        guard isItsOwnPick else { return "It cannot be told which sound track to play." }
        guard let subtitles = selection.subtitles else {
            let mayShowSome = profile.hasSubtitleMenu && selection.allSubtitles.contains { $0.stream != nil }
            return item.choices.subtitles == .off && mayShowSome ? "It cannot be told to hide the subtitles." : nil
        }
        if subtitles.isPicture { return "It cannot be sent subtitles that are pictures." }
        return profile.subtitleForm == .webVTTInPlaylist ? "It reads subtitles only in HLS." : nil
    }

    private var seekingObstacle: String? { needsPlaylistStart ? "It can begin later only in HLS." : nil }

    var needsPlaylistStart: Bool { profile.seeking == .byPlaylistStart && context.start > 0 && info.kind != .radio }
}
