/// Works out how far a player is behind a live stream, from the positions that it reports.
///
/// Positions come in whole seconds, and late, so each one overstates the latency. Over a little more than a second
/// the position ticks, and the least of the readings is then close to the truth. All times are seconds into the stream.
struct LatencyMeter {
    private static let window = 1.3
    /// Players are spared between windows. Their clocks drift from the hub's by a few milliseconds a minute.
    private static let rest = 20.0
    /// A change of the latency makes the picture jump, so one within the meter's own error is passed over.
    private static let tolerance = 0.08
    /// A player whose position has not moved by then does not count it.
    private static let patience = 10.0

    /// Nil until it is known.
    private(set) var latency: Double?
    private var readings: [(liveEdge: Double, position: Double)] = []
    private var restsUntil = 0.0
    /// Where the stream was when the player first said that it played.
    private var start: Double?
    private var lastEdge = 0.0

    init(latency: Double? = nil) { self.latency = latency }

    /// How long to wait before asking the player again.
    var pause: Duration { lastEdge < restsUntil ? .seconds(1) : .milliseconds(40) }

    /// Takes the position of a player that is playing.
    ///
    /// - Parameter liveEdge: Where in the player's stream the sound is that the source sends at this moment.
    mutating func add(position: Double?, liveEdge: Double) {
        // The player has opened the stream anew.
        if liveEdge < lastEdge - 1 { self = LatencyMeter(latency: latency) }
        lastEdge = liveEdge
        let start = start ?? liveEdge
        self.start = start
        guard liveEdge >= restsUntil else { return }
        readings.append((liveEdge, position ?? 0))
        guard let first = readings.first, liveEdge - first.liveEdge >= Self.window else { return }

        let hasMoved = (position ?? 0) > first.position
        let least = readings.filter { $0.position > first.position }.map { $0.liveEdge - $0.position }.min()
        readings = []
        if hasMoved, let least, least >= 0 {
            settle(on: least)
        } else if liveEdge - start >= Self.patience {
            settle(on: latency ?? start)
        }
    }

    private mutating func settle(on measured: Double) {
        if latency.map({ abs($0 - measured) > Self.tolerance }) ?? true { latency = measured }
        restsUntil = lastEdge + Self.rest
    }
}
