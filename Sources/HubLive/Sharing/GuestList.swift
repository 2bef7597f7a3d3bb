import HearthBase
import HearthNet

/// Who has asked to watch, and what the owner decided. It is handed the time.
struct GuestList {
    typealias Instant = ContinuousClock.Instant

    /// What a viewer shows to be known again: a token, or a code of its own choosing. It counts only from one address.
    struct Key: Hashable, Sendable {
        let address: IPv4Address
        var secret = [UInt8].random(count: 16).hex
    }

    struct Guest {
        var viewer: ScreenViewer
        let isPlayer: Bool
        var lastSign: Instant
        /// Settled to end its stream. Set for as long as it takes up a place.
        var seat: Promise<Void>?
        /// How many streams use the seat.
        var streams = 0
    }

    static let mostViewers = 16
    static let full = Failure(.limit, "A screen can have at most \(mostViewers) viewers.")
    static let refusal = Failure(.forbidden, "The screen's owner said no.")
    private static let mostWaiting = (inAll: 32, atOneAddress: 4)
    private static let mostRemembered = 256
    private static let mostStreams = 4
    private static let tooManyStreams = Failure(.limit, "A viewer can have at most \(mostStreams) streams at once.")

    private(set) var guests: [Key: Guest] = [:]
    private let approvesAll: Bool
    /// Where the owner has said no. Whoever asks from there again is never let in unasked.
    private var suspects: Set<IPv4Address> = []
    /// How many connections each paired browser has, whether they wait or watch.
    private var connections: [Key: Int] = [:]
    private var lastID = 0

    init(approvesAll: Bool) { self.approvesAll = approvesAll }

    var viewers: [ScreenViewer] { guests.values.map(\.viewer).sorted { $0.id < $1.id } }

    func letsInUnasked(_ address: IPv4Address) -> Bool { approvesAll && !suspects.contains(address) }

    /// Adds a request, unless it is known already.
    mutating func ask(
        _ key: Key, name: String, code: String?, transport: ScreenViewer.Transport, isInvited: Bool = false,
        now: Instant
    ) throws {
        try checkRoom(for: key)
        guard guests[key] == nil else { return }
        let isApproved = isInvited || letsInUnasked(key.address)
        let waiting = guests.filter { $0.value.viewer.state == .waiting }.keys
        let hasRoom =
            waiting.count < Self.mostWaiting.inAll
            && waiting.count { $0.address == key.address } < Self.mostWaiting.atOneAddress
        guard isApproved || hasRoom else {
            throw Failure(.tooFrequent, "Too many requests are waiting for the owner.", hint: "Try again in a minute.")
        }
        if guests.count >= Self.mostRemembered,
            let stalest = guests.filter({ $0.value.seat == nil && !$0.value.isPlayer }).min(by: {
                $0.value.lastSign < $1.value.lastSign
            })
        {
            guests[stalest.key] = nil
        }
        lastID += 1
        let viewer = ScreenViewer(
            id: lastID, name: name.printable.trimmed.cut(toScalars: 40), address: "\(key.address)",
            code: code?.printable ?? String(String(Int.random(in: 1_000_000..<2_000_000)).dropFirst()),
            transport: transport,
            state: isApproved ? .approved : .waiting)
        guests[key] = Guest(viewer: viewer, isPlayer: transport == .tv, lastSign: now)
    }

    /// A viewer's state. Asking for it shows that the viewer is still there.
    mutating func check(_ key: Key, now: Instant) throws -> ScreenViewer {
        guests[key]?.lastSign = now
        guard let guest = guests[key] else {
            throw Failure(.unpaired, "This viewer is not known here.", hint: "Ask to watch first.")
        }
        return guest.viewer
    }

    /// Counts a connection that is made before the owner has decided, until `disconnect`.
    mutating func connect(_ key: Key, now: Instant) throws -> ScreenViewer {
        let viewer = try check(key, now: now)
        guard connections[key, default: 0] < Self.mostStreams else { throw Self.tooManyStreams }
        connections[key, default: 0] += 1
        return viewer
    }

    mutating func disconnect(_ key: Key) { connections[key] = connections[key].flatMap { $0 > 1 ? $0 - 1 : nil } }

    /// Lets in a viewer that waits, or turns any viewer out.
    ///
    /// - Parameter who: A viewer's number or code. Nil stands for the only one that fits.
    mutating func decide(_ who: String?, among states: Set<ScreenViewer.State>, allows: Bool) throws {
        let matches = guests.filter { _, guest in
            // A viewer may choose its own code, which must not pass for another's number.
            states.contains(guest.viewer.state)
                && (who == nil || who == "\(guest.viewer.id)" || who?.count == 6 && who == guest.viewer.code)
        }
        guard let (key, guest) = matches.first else {
            throw Failure(
                .notFound, who.map { "No viewer \($0) fits that." } ?? "No viewer fits that.",
                hint: "`list` shows them.")
        }
        guard matches.count == 1 else {
            throw Failure(.conflict, "Several viewers fit that.", hint: "Give a number from `list`.")
        }
        guests[key]?.viewer.state = allows ? .approved : .refused
        if !allows { suspects.insert(key.address) }
        guest.seat?.succeed(())
    }

    mutating func checkApproved(_ key: Key, now: Instant) throws {
        guard [.approved, .watching].contains(try check(key, now: now).state) else {
            throw Failure(.forbidden, "The screen's owner has not let this viewer in.")
        }
    }

    /// Gives an approved viewer a place, which ends the stream that it had before. Only a player, which may probe a
    /// stream while it plays it, and a viewer that `hasTabs` keep theirs.
    mutating func seat(_ key: Key, hasTabs: Bool = false, now: Instant) throws -> Promise<Void> {
        try checkApproved(key, now: now)
        try checkRoom(for: key)
        if let guest = guests[key], guest.isPlayer || hasTabs, let seat = guest.seat {
            guard guest.streams < Self.mostStreams else { throw Self.tooManyStreams }
            guests[key]?.streams += 1
            return seat
        }
        let seat = Promise<Void>()
        guests[key]?.seat?.succeed(())
        guests[key]?.seat = seat
        guests[key]?.streams = 1
        return seat
    }

    mutating func noteWatching(_ key: Key, in seat: Promise<Void>, isLight: Bool) {
        guard guests[key]?.seat === seat, guests[key]?.viewer.state != .refused else { return }
        guests[key]?.viewer.state = .watching
        guests[key]?.viewer.isLight = isLight
    }

    mutating func note(_ transport: ScreenViewer.Transport, of key: Key) { guests[key]?.viewer.transport = transport }

    /// Ends a viewer's stream, and any decision on it.
    mutating func forget(_ key: Key) { guests.removeValue(forKey: key)?.seat?.succeed(()) }

    mutating func release(_ seat: Promise<Void>, of key: Key, now: Instant) {
        guard var guest = guests[key], guest.seat === seat else { return }
        defer { guests[key] = guest }
        guest.streams -= 1
        guard guest.streams == 0 else { return }
        if guest.viewer.state == .watching { guest.viewer.state = .approved }
        guest.seat = nil
        guest.lastSign = now
        guest.viewer.isLight = false
    }

    /// Forgets a request after 15 s of silence, and a decision after 10 minutes. A player is never forgotten here.
    mutating func expire(now: Instant) {
        guests = guests.filter { _, guest in
            guest.seat != nil || guest.isPlayer
                || now - guest.lastSign < .seconds(guest.viewer.state == .waiting ? 15 : 600)
        }
    }

    private func checkRoom(for key: Key) throws {
        guard guests.count(where: { $0.key != key && $0.value.seat != nil }) < Self.mostViewers else {
            throw Self.full
        }
    }
}
