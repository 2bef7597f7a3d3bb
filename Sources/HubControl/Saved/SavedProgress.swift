import MediaModel

// The saved forms of a queue's order and progress. They are frozen: a member is never renamed or removed, and a new one is optional.

struct SavedPlayOrder: Codable {
    let ids: [Int]
    let shuffled: [Int]?
    let lastID: Int
    let repeats: String
}

/// A change to a `SavedPlayOrder`. Since format 4.
struct SavedOrderEdit: Codable {
    let splices: [SavedSplice]
    let lastID: Int
    let repeats: String
}

struct SavedSplice: Codable {
    let inShuffle: Bool
    let place: Int
    let removed: Int
    let inserted: [Int]
}

struct SavedProgress: Codable {
    private let current: Int?
    private let watch: SavedWatch?
    private let owner: Int?
    private let hasRunOut: Bool
    private let slideSeconds: Double
    private let isGapless: Bool

    init(_ progress: QueueState.Progress) {
        current = progress.current
        watch = progress.watch?.saved
        owner = progress.owner
        hasRunOut = progress.hasRunOut
        slideSeconds = progress.slideSeconds
        isGapless = progress.isGapless
    }

    var progress: QueueState.Progress {
        QueueState.Progress(
            current: current, watch: watch.map(TrackWatch.init), owner: owner, hasRunOut: hasRunOut,
            slideSeconds: slideSeconds, isGapless: isGapless)
    }
}

struct SavedWatch: Codable {
    let current: SavedCue
    let next: SavedCue?
    let positionMoves: Bool
    let isResting: Bool
    let slideSeconds: Double
    let formerURL: String?
    let alias: String?
    let hasStarted: Bool
    let isRunning: Bool
    let wasAway: Bool
    let loadedAt: Double
    let position: Double
    let positionAt: Double
    let seenAt: Double
}

struct SavedCue: Codable {
    private struct SavedDelivery: Codable {
        let method: String
        let summary: String
        let reason: String?
    }

    private let entry: Int
    private let track: SavedTrack
    private let offset: Double?
    private let needsHub: Bool
    // Since format 3
    /// Left out where it follows from `offset`.
    private let seeksByRestarting: Bool?
    private let delivery: SavedDelivery?

    init(_ cue: Cue) {
        entry = cue.entry
        track = SavedTrack(cue.track)
        offset = cue.offset
        needsHub = cue.needsHub
        seeksByRestarting = (cue.seeksByRestarting && cue.offset == nil).ifTrue
        delivery = cue.delivery.map {
            SavedDelivery(method: $0.method.rawValue, summary: $0.summary, reason: $0.reason)
        }
    }

    var cue: Cue {
        var cue = Cue(entry: entry, track: track.track, offset: offset, needsHub: needsHub)
        cue.seeksByRestarting = seeksByRestarting ?? (offset != nil)
        if let delivery, let method = Delivery.Method(rawValue: delivery.method) {
            cue.delivery = Delivery(method, summary: delivery.summary, reason: delivery.reason)
        }
        return cue
    }
}
