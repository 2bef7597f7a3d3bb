import MediaModel

/// A stream's sinks: which tier each gets, and whether it can decode that yet.
struct SinkTable {
    private struct Entry {
        let sink: any LiveSink
        let tierChanged: @Sendable (Tier) -> Void
        var tier = Tier.full
        var wantsKeyframe: Bool
        /// Whether it has had a keyframe of its tier.
        var hasStarted: Bool
    }

    private var entries: [Int: Entry] = [:]
    private var lastID = 0

    var isEmpty: Bool { entries.isEmpty }
    var all: [any LiveSink] { entries.values.map(\.sink) }
    var byID: [Int: any LiveSink] { entries.mapValues(\.sink) }

    mutating func add(_ sink: any LiveSink, hasStarted: Bool, tierChanged: @escaping @Sendable (Tier) -> Void) -> Int {
        lastID += 1
        entries[lastID] = Entry(
            sink: sink, tierChanged: tierChanged, wantsKeyframe: !hasStarted, hasStarted: hasStarted)
        tierChanged(.full)
        return lastID
    }

    mutating func remove(_ id: Int) { entries[id] = nil }
    mutating func requestKeyframe(for id: Int) { entries[id]?.wantsKeyframe = true }

    /// The sinks that can decode a tier's next picture.
    mutating func takers(ofPictureIn tier: Tier, isKeyframe: Bool) -> [any LiveSink] {
        for (id, entry) in entries where isKeyframe && entry.tier == tier {
            entries[id]?.wantsKeyframe = false
            entries[id]?.hasStarted = true
        }
        return entries.values.filter { $0.tier == tier && $0.hasStarted }.map(\.sink)
    }

    /// Moves sinks to the tier that suits their links, and sums up what each tier's sinks need.
    mutating func arrange(rates: [Int: Int], usage: Int) -> [Tier: PictureDemand] {
        for (id, rate) in rates {
            guard var entry = entries[id] else { continue }
            let tier = entry.tier.next(linkRate: rate, bestRate: rates.values.max() ?? rate, usage: usage)
            guard tier != entry.tier else { continue }
            entry.tier = tier
            entry.wantsKeyframe = true
            entry.hasStarted = false
            entries[id] = entry
            entry.tierChanged(tier)
        }
        var demands: [Tier: PictureDemand] = [:]
        for tier in Tier.allCases {
            let members = entries.filter { $0.value.tier == tier }
            guard let rate = tier.rate(for: members.keys.compactMap { rates[$0] }) else { continue }
            var demand = PictureDemand(
                bitsPerSecond: rate, wantsKeyframe: members.values.contains(where: \.wantsKeyframe))
            demand.keyframeInterval = members.values.compactMap(\.sink.keyframeInterval).min()
            demand.idleInterval = members.values.compactMap(\.sink.idleInterval).min() ?? demand.idleInterval
            demands[tier] = demand
        }
        return demands
    }
}

/// The pictures from the last keyframe on, or none if they have grown too many.
struct RecentPictures {
    private static let mostPictures = 150
    private static let mostBytes = 2 << 20

    private(set) var pictures: [LivePicture] = []
    private var byteCount = 0

    mutating func add(_ picture: LivePicture, isKeyframe: Bool) {
        if isKeyframe { self = RecentPictures() }
        guard isKeyframe || !pictures.isEmpty else { return }
        pictures.append(picture)
        byteCount += picture.video.byteCount
        if pictures.count > Self.mostPictures || byteCount > Self.mostBytes { self = RecentPictures() }
    }
}
