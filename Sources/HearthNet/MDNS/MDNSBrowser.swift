/// Follows the services of one type as they come and go. It is handed the time, and returns what to ask.
struct MDNSBrowser {
    typealias Instant = ContinuousClock.Instant

    private static let firstPause = Duration.milliseconds(500)
    private static let longestPause = Duration.seconds(30)

    private var cache: MDNSCache
    private var pause = firstPause
    /// When `tick` next has something to do.
    private(set) var due: Instant

    init(type: String, now: Instant) {
        cache = MDNSCache(type: type)
        due = now
    }

    var sightings: [MDNSSighting] { cache.sightings }

    /// The query that is due, if any: at first often, and then twice a minute.
    mutating func tick(now: Instant) -> DNSMessage? {
        guard due <= now else { return nil }
        due = now + pause
        pause = min(pause * 2, Self.longestPause)
        cache.expire(now: now)
        return cache.query
    }

    /// Asks as often as at first, as on a network that may be a new one.
    mutating func restart(now: Instant) {
        due = now
        pause = Self.firstPause
    }

    /// Returns the query for what the response left out, if it left out anything.
    mutating func hear(response: DNSMessage, from source: IPv4Address, now: Instant) -> DNSMessage? {
        let questions = cache.add(response, from: source, now: now)
        return questions.isEmpty ? nil : DNSMessage(questions: Array(questions.prefix(16)))
    }
}
