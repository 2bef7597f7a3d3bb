import MediaModel

/// A stream's sinks: which rendition each gets, and whether it can decode that yet.
struct SinkTable {
    private struct Entry {
        let sink: any LiveSink
        let codec: VideoCodec?
        let tierChanged: @Sendable (Tier) -> Void
        var tier = Tier.full
        var wantsKeyframe: Bool
        /// Whether it has had a keyframe of its tier.
        var hasStarted: Bool

        var rendition: VideoRendition? { codec.map { VideoRendition($0, tier) } }
    }

    private var entries: [Int: Entry] = [:]
    private var lastID = 0

    var isEmpty: Bool { entries.isEmpty }
    var all: [any LiveSink] { entries.values.map(\.sink) }
    var byID: [Int: any LiveSink] { entries.mapValues(\.sink) }

    mutating func add(_ sink: any LiveSink, hasStarted: Bool, tierChanged: @escaping @Sendable (Tier) -> Void) -> Int {
        lastID += 1
        entries[lastID] = Entry(
            sink: sink, codec: sink.codec, tierChanged: tierChanged, wantsKeyframe: !hasStarted, hasStarted: hasStarted)
        tierChanged(.full)
        return lastID
    }

    mutating func remove(_ id: Int) { entries[id] = nil }
    mutating func requestKeyframe(for id: Int) { entries[id]?.wantsKeyframe = true }

    /// The sinks that can decode a rendition's next picture.
    mutating func takers(ofPictureIn rendition: VideoRendition, isKeyframe: Bool) -> [any LiveSink] {
        for (id, entry) in entries where isKeyframe && entry.rendition == rendition {
            entries[id]?.wantsKeyframe = false
            entries[id]?.hasStarted = true
        }
        return entries.values.filter { $0.rendition == rendition && $0.hasStarted }.map(\.sink)
    }

    /// Moves sinks to the tier that suits their links, and sums up what each rendition's sinks need.
    mutating func arrange(rates: [Int: Int], usage: Int) -> [VideoRendition: PictureDemand] {
        for (id, rate) in rates {
            guard var entry = entries[id] else { continue }
            let bestRate = rates.filter { entries[$0.key]?.codec == entry.codec }.values.max() ?? rate
            let tier = entry.tier.next(linkRate: rate, bestRate: bestRate, usage: usage)
            guard tier != entry.tier else { continue }
            entry.tier = tier
            entry.wantsKeyframe = true
            entry.hasStarted = false
            entries[id] = entry
            entry.tierChanged(tier)
        }
        var demands: [VideoRendition: PictureDemand] = [:]
        for rendition in VideoRendition.all {
            let members = entries.filter { $0.value.rendition == rendition }
            guard let rate = rendition.tier.rate(for: members.keys.compactMap { rates[$0] }) else { continue }
            var demand = PictureDemand(
                bitsPerSecond: rate, wantsKeyframe: members.values.contains(where: \.wantsKeyframe))
            demand.keyframeInterval = members.values.compactMap(\.sink.keyframeInterval).min()
            demand.idleInterval = members.values.compactMap(\.sink.idleInterval).min() ?? demand.idleInterval
            demands[rendition] = demand
        }
        return demands
    }
}
