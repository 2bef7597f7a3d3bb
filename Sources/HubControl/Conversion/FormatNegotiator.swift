import HearthBase
import HearthNet
import HubCore
import MediaConversion
import MediaModel

/// The last step before a player, and the only one that turns an item into a URL.
///
/// It gathers what the `Planner` needs, and has `FormatNegotiator+Addresses.swift` carry the plan out.
struct FormatNegotiator: Sendable {
    /// How many plans one item is given before it counts as unplayable.
    private static let mostPlans = 5
    /// Types that hold only one codec.
    private static let plainTypes = [
        "audio/mpeg": "mp3", "audio/flac": "flac", "audio/wav": "pcm", "audio/aiff": "pcm",
    ]

    let profile: PlayerProfile
    /// The hub's media port as the player reaches it, such as `http://192.168.1.2:8721`. Asking may open the port.
    let hubOrigin: @Sendable () async throws -> String
    let services: PlaybackServices
    let libraries: LibraryOrigins
    /// Nil for a player of which nothing is learnt.
    let lessons: Lessons?
    /// Whether the player must be able to seek by itself, as one with its own queue must.
    let needsOwnSeeking: Bool
    var isDecodedByHub = false

    /// - Parameters:
    ///   - start: Where the playing should begin. The cue tells whether the player must still be wound there.
    ///   - caution: In place of what has been learnt of this model.
    func cue(for item: MediaItem, entry: Int = 0, from start: Double = 0, caution: Caution? = nil) async throws -> Cue {
        do {
            let item = try await firstLook(at: item)
            let kind = Lessons.kind(of: item, for: profile)
            var context = try context(from: start)
            context.caution = caution ?? lessons?.caution(for: kind) ?? Caution()
            let (planned, plan) = try await plan(item, context)
            var cue = try await cue(for: planned, by: plan, entry: entry, from: start)
            cue.menu = Planner(planned, for: profile, context: context).selection.menu
            cue.trial = Cue.Trial(kind: kind, caution: context.caution, addresses: [cue.track.url])
            return cue
        } catch let failure as Failure where failure.isAboutMedia {
            throw failure.concerning(item.info.title ?? item.form.url)
        }
    }

    /// The next plan after one that the player refused or died on. Nil if there is none.
    ///
    /// - Throws: If the fault turns out to be the media's own.
    func cue(saferThan failed: Cue, for item: MediaItem, wasRefused: Bool) async throws -> Cue? {
        guard let trial = failed.trial, trial.addresses.count < Self.mostPlans else { return nil }
        let wasAsItIs = failed.delivery?.method == .direct || failed.delivery?.method == .relay
        for caution in trial.caution.safer(after: failed.track.mimeType, blamesType: wasRefused || wasAsItIs) {
            do {
                var other = try await cue(for: item, entry: failed.entry, from: failed.start, caution: caution)
                guard !trial.addresses.contains(other.track.url) else { continue }
                other.trial?.addresses += trial.addresses
                return other
            } catch let failure as Failure where !failure.isAboutMedia {
                Log.detail("No safer plan: \(failure)")
                guard failure.kind == .unsupported else { return nil }
            }
        }
        return nil
    }

    /// What the item becomes for a player that wants a conversion whatever the media is.
    func conversion(of item: MediaItem) async throws -> Conversion? {
        var context = try context(from: 0)
        context.caution = Caution(.repackaging)
        return try await plan(firstLook(at: item), context).1.conversion
    }

    /// The item's tracks, and which of them would be played.
    func selection(of item: MediaItem) async throws -> TrackSelection {
        let examined = try await services.sources.examined(located(item), withTimeline: false)
        return Planner(examined, for: profile, context: try context(from: 0)).selection
    }

    /// Whoever learnt a conversion's address could fetch it, and a live stream is for its player alone. So the player
    /// gets one of the stream's own forms.
    func cue(forLive item: MediaItem, refusedTypes: Set<String> = []) async throws -> Cue? {
        func accepted(_ form: MediaItem.Form) -> Track? {
            guard let type = form.mimeType, !refusedTypes.contains(MIMEType.canonical(type)) else { return nil }
            var track = item.track(in: form)
            guard item.info.kind != .video else { return profile.takesLivePicture(as: type) ? track : nil }
            track.mimeType = profile.spelling(of: type)
            return track.mimeType != nil && type == (profile.liveSoundType ?? type) ? track : nil
        }
        guard let track = item.forms.lazy.compactMap(accepted).first else { return nil }
        return try await cue(giving: track, entry: 0)
    }

    private func context(from start: Double) throws -> PlanningContext {
        var context = PlanningContext()
        context.preference = try services.languages.preference()
        context.start = start
        context.needsOwnSeeking = needsOwnSeeking
        return context
    }

    private func located(_ item: MediaItem) async throws -> MediaItem {
        let item = libraries.following(try await services.files.revived(item))
        if WebAddress(item.form.url) != nil { _ = try item.ref.namedBy.checked(item.form.url) }
        return item
    }

    /// The item with as much known of it as may decide whether it plays as it is.
    private func firstLook(at given: MediaItem) async throws -> MediaItem {
        var item = try await located(given)
        let type = item.form.mimeType.map(MIMEType.canonical) ?? ""
        var sound = item.info.audio ?? MediaStream(.audio)
        sound.codec = Self.plainTypes[type]
        sound.sampleRate = sound.sampleRate ?? item.form.sampleRate
        if isWorthProbing(item, type: type, sound: sound) {
            let isFile = item.form.url.hasPrefix("/")
            do {
                // A file's timeline costs little more, and a conversion would need it.
                return try await services.sources.examined(item, withTimeline: isFile)
            } catch let failure as Failure where !isFile || failure.kind == .unsupported || failure.kind == .timeout {
                // The player may be let in where the hub is not, and needs no ffmpeg for a type that it takes.
                Log.detail("Probing: \(failure)")
            }
        }
        item.info.streams = sound.codec == nil ? [] : [sound]
        item.info.container = nil
        return item
    }

    private func isWorthProbing(_ item: MediaItem, type: String, sound: MediaStream) -> Bool {
        switch item.info.kind {
        case .video, .image: return true
        // Opus and Vorbis stations go by one type.
        case .radio: return type == "audio/ogg" && profile.otherCodecs == .refused
        case .audio:
            guard item.choices == TrackChoices() else { return true }
            guard profile.otherCodecs != .decoded, !type.isEmpty else { return false }
            let mayPassLimit = sound.sampleRate == nil && profile.limits(of: sound.codec)?.sampleRate != nil
            return sound.codec == nil || sound.codec != "mp3" && mayPassLimit
        }
    }

    /// The plan, and the item in the form that it is for.
    private func plan(_ item: MediaItem, _ context: PlanningContext) async throws -> (MediaItem, Plan) {
        let planner = Planner(item, for: profile, context: context)
        guard planner.obstacle != nil else { return (item, try planner.plan()) }
        if let other = alternative(of: item, context) { return other }
        let whole = try await services.sources.examined(item, withTimeline: true)
        func plan(tallest: Int?) throws -> Plan {
            var context = context
            context.tallestPicture = tallest
            return try Planner(whole, for: profile, context: context).plan()
        }
        let full = try plan(tallest: nil)
        guard full.conversion?.encodesVideo == true else { return (whole, full) }
        let input = try await services.sources.input(at: whole.form.url, headers: whole.form.headers)
        let tallest = try await services.converter.encoders.tallestPicture(from: input) {
            try plan(tallest: $0).conversion
        }
        return (whole, try plan(tallest: tallest))
    }

    /// Another form that the item's server offers, unless that is a conversion in which nobody could seek.
    private func alternative(of item: MediaItem, _ context: PlanningContext) -> (MediaItem, Plan)? {
        guard item.choices == TrackChoices(), context.caution.level <= .repackaging else { return nil }
        var trusting = context
        trusting.caution = Caution()
        for form in item.alternatives where !form.isOpenEndedConversion && !form.mayBeThumbnail {
            guard let type = form.mimeType.map(MIMEType.canonical), !context.caution.avoidedTypes.contains(type),
                type != item.form.mimeType.map(MIMEType.canonical) || form.sampleRate != item.form.sampleRate
            else { continue }
            var sound = MediaStream(.audio, codec: Self.plainTypes[type])
            sound.sampleRate = form.sampleRate
            var other = item
            other.form = form
            other.info.streams = [sound]
            other.info.container = nil
            let planner = Planner(other, for: profile, context: trusting)
            if planner.obstacle == nil, let plan = attempt("Planning", planner.plan) { return (other, plan) }
        }
        return nil
    }
}

extension Failure {
    /// Whether some media is damaged, encrypted or empty, so that no player would play it.
    var isAboutMedia: Bool { kind == .invalid }
}
