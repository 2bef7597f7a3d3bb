import HearthBase
import HearthNet
import HubCore
import MediaModel
import SoundEngine

/// One of the hub's groups at work: it holds its rooms while it is wanted, and brings back any that drop out.
///
/// `Group+Display.swift` tells the rooms and the app what it plays, and obeys the rooms' buttons.
actor Group: StreamPlayer.Owner {
    /// What it needs of the list of groups.
    protocol Registry: AnyObject, Sendable {
        func dismiss(_ room: String) async throws
        func retireIfSpare(_ group: Group, onlyIfStopped: Bool) async
        func announce() async
        func setVolume(_ level: Int, around room: String) async throws
    }

    enum Standing: Equatable {
        case resting
        case coming
        case playing
        /// It is tried again and again.
        case lost(Failure)
        /// It is left alone until the group is told to play again.
        case taken(Failure)

        var problem: Failure? {
            switch self {
            case .lost(let failure), .taken(let failure): failure
            case .resting, .coming, .playing: nil
            }
        }

        var isTaken: Bool { if case .taken = self { true } else { false } }
        var isOutOfReach: Bool { problem?.isAboutConnection == true }
    }

    struct Seat {
        var member: Member
        var standing = Standing.resting
        var holder: Task<Void, Never>?
        var held: (sink: any TimedSink, terms: OutputTerms)?
    }

    /// How long a start waits for rooms that are on their way.
    private static let summoningTime = Duration.seconds(6)
    /// After the music, a player that fetches is soon stopped. The others keep their cards open, to start at once.
    private static let nearRestTime = Duration.seconds(30)
    private static let restTime = Duration.seconds(600)
    /// With no room to play in for this long, it pauses.
    private static let longestAbsence = Duration.seconds(30)
    private static let longestRetry = Duration.seconds(4)

    nonisolated let id: String
    nonisolated let player: StreamPlayer
    let services: RoomServices
    private let members: @Sendable () -> [Member]
    private(set) weak var registry: (any Registry)?
    /// The leader's first.
    private(set) var order: [String] = []
    private(set) var seats: [String: Seat] = [:]
    /// Ticks when a seat has changed, and when the group has been asked for.
    let seatChanges = Broadcast<Void>()
    private var life: Task<Void, Never>?
    private var isClosed = false

    init(id: String, services: RoomServices, registry: any Registry, members: @escaping @Sendable () -> [Member]) {
        self.id = id
        self.members = members
        self.services = services
        self.registry = registry
        player = StreamPlayer(id: id, clock: services.core.options.soundClock, opener: services.opener) {
            services.core.network.lan.first?.address ?? .loopback
        }
        player.belong(to: self)
    }

    /// Takes up its list of rooms, with their sides and delays.
    func reseat() async {
        guard !isClosed else { return }
        let members = members()
        order = members.map(\.id)
        let leavers = seats.filter { !order.contains($0.key) }
        seats = Dictionary(members.map { ($0.id, seats[$0.id] ?? Seat(member: $0)) }) { $1 }
        for member in members { seats[member.id]?.member = member }
        if life == nil { life = services.core.tasks.spawn { try await self.live() } }
        for room in Set(order).union(leavers.keys) { await tellPlayer(of: room) }
        for seat in leavers.values { seat.holder?.cancel() }
        for seat in leavers.values { await seat.holder?.value }
        seatChanges.send(())
    }

    /// For a group that has no rooms left.
    func close() async {
        await reseat()
        isClosed = true
        life?.cancel()
        await player.stop()
    }

    func retireIfSpare() async { await registry?.retireIfSpare(self, onlyIfStopped: false) }

    func summon() async throws {
        if order != members().map(\.id) { await reseat() }
        for room in order where !PlayCause.isAutomatic || seats[room]?.standing.isTaken != true { call(room) }
        await waitForSeats {
            let standings = seats.values.map(\.standing)
            let mayYetCome = standings.contains(where: \.isOutOfReach)
            return !standings.contains(.coming) && (standings.contains(.playing) || !mayYetCome)
        }
        try Task.checkCancellation()
        let standings = order.compactMap { seats[$0]?.standing }
        guard !standings.contains(.playing), !standings.contains(.coming) else { return }
        throw standings.lazy.compactMap(\.problem).first ?? Failure(.unreachable, "None of its rooms answers.")
    }

    /// Has a room that has just joined play along, and readies the others. Throws if it will not.
    func welcome(_ room: String) async throws {
        _ = await player.profile()
        let isPlaying = await player.report().isMoving
        for id in order where services.devices[id]?.takesSamples == true || isPlaying && id == room {
            if id == room || seats[id]?.standing == .resting { call(id) }
        }
        await waitForSeats { seats[room]?.standing != .coming }
        if let problem = seats[room]?.standing.problem { throw problem }
    }

    private func waitForSeats(until isSettled: () -> Bool) async {
        let deadline = ContinuousClock.now + Self.summoningTime
        while .now < deadline, !Task.isCancelled {
            let changes = seatChanges.subscribe(keeping: 1)
            guard !isSettled() else { return }
            await changes.waitForNext(atMost: deadline - .now)
        }
    }

    // MARK: Holding rooms

    /// A room that is known to be lost is tried at once, and not waited for.
    private func call(_ room: String) {
        defer { seatChanges.send(()) }
        guard let seat = seats[room], seat.standing != .playing, seat.standing != .coming else { return }
        if !seat.standing.isOutOfReach { seats[room]?.standing = .coming }
        seat.holder?.cancel()
        seats[room]?.holder = services.core.tasks.spawn {
            await seat.holder?.value
            await self.keepHolding(room)
        }
    }

    private func keepHolding(_ room: String) async {
        var isAskedFor = true
        var pause = Duration.milliseconds(100)
        while !Task.isCancelled {
            let began = ContinuousClock.now
            var failure = Failure(.disconnected, "It has hung up.")
            do {
                let sink = try await sink(of: room)
                // A player that fetches may have been given something else while it was out of reach.
                let isPlaying = await player.report().isMoving
                try await sink.hold(seizing: isAskedFor || isPlaying && sink is any SyncedOutput) { terms in
                    await self.note(terms, from: sink, of: room)
                }
            } catch {
                failure = Failure(error)
            }
            guard !Task.isCancelled else { return }
            let isTaken = failure.kind == .conflict
            await note(nil, standing: isTaken ? .taken(failure) : .lost(failure), of: room)
            guard !isTaken else { return }
            isAskedFor = false
            pause = began.duration(to: .now) > .seconds(30) ? .milliseconds(100) : min(pause * 2, Self.longestRetry)
            await nap(for: pause)
        }
    }

    private func sink(of room: String) async throws -> any TimedSink {
        if let device = services.devices[room], !device.isOnline || device.takesSamples && device.offering(.sync) == nil
        {
            await services.devices.discovery.confirm([device])
        }
        let away = Failure(.unreachable, "It is not on the network.")
        guard let device = services.devices[room], device.isOnline else { throw away }
        guard device.takesSamples else { return NearRoom(device, title: name, services: services) }
        guard let output = device.offering(.sync) else { throw away }
        return output
    }

    var name: String {
        order.compactMap { services.devices[$0]?.name ?? seats[$0]?.member.name }.joined(separator: " + ")
    }

    /// A room whose format cannot be made here is left out, and the others play.
    private func note(_ terms: OutputTerms?, from sink: any TimedSink, of room: String) async {
        guard let terms else { return await note(nil, standing: .coming, of: room) }
        do {
            if terms.format != seats[room]?.held?.terms.format { _ = try Rendition(terms.format, side: .both) }
            await note((sink, terms), standing: .playing, of: room)
        } catch {
            await note(nil, standing: .lost(Failure(error)), of: room)
        }
    }

    private func note(_ held: (any TimedSink, OutputTerms)?, standing: Standing, of room: String) async {
        guard !Task.isCancelled, let former = seats[room]?.standing else { return }
        guard held != nil || former != standing else { return }
        seats[room]?.held = held
        await tellPlayer(of: room)
        guard !Task.isCancelled else { return }
        seats[room]?.standing = standing
        seatChanges.send(())
        if former.problem != standing.problem { services.core.tasks.spawn { await self.registry?.announce() } }
    }

    private func tellPlayer(of room: String) async {
        let listener = seats[room].flatMap { seat in
            seat.held.map { sink, terms in
                let delay = order.count > 1 ? Microseconds(milliseconds: services.delay(of: room)) : 0
                return Fanout.Listener(sink: sink, terms: terms, side: seat.member.side, delay: delay)
            }
        }
        await player.set(listener, for: room)
    }

    // MARK: Resting

    private func live() async throws {
        try await race({ await self.player.run() }, watchForSilence, display)
    }

    /// Starts its count anew at each change of the player or of a seat.
    @Sendable private func watchForSilence() async throws {
        while true {
            let playerChanges = player.changes.subscribe(keeping: 1)
            let changes = seatChanges.subscribe(keeping: 1)
            let state = await player.report().state
            try await race(
                { for await _ in playerChanges { return } }, { for await _ in changes { return } },
                { try await self.wind(downFrom: state) })
            try Task.checkCancellation()
        }
    }

    private func wind(downFrom state: PlaybackState) async throws {
        let standings = seats.values.map(\.standing)
        if state.isMoving {
            if !standings.contains(.playing), !standings.contains(.coming),
                standings.contains(where: { $0 != .resting })
            {
                let areAllTaken = standings.allSatisfy(\.isTaken)
                if !areAllTaken { try await Task.sleep(for: Self.longestAbsence) }
                await player.pause()
            }
        } else {
            try await Task.sleep(for: state == .stopped && order.count == 1 ? .seconds(2) : Self.nearRestTime)
            if state == .stopped {
                services.core.tasks.spawn { await self.registry?.retireIfSpare(self, onlyIfStopped: true) }
            }
            await rest(order.filter { services.devices[$0]?.takesSamples != true })
            try await Task.sleep(for: Self.restTime)
            await rest(order)
        }
        await untilCancelled()
    }

    /// Returns once every room has been let go.
    func restAll() async {
        await rest(order)
        for seat in seats.values { await seat.holder?.value }
    }

    private func rest(_ rooms: [String]) async {
        for room in rooms where seats[room]?.standing != .resting {
            seats[room]?.holder?.cancel()
            seats[room]?.held = nil
            seats[room]?.standing = .resting
            await tellPlayer(of: room)
        }
    }
}
