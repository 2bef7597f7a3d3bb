import Glibc
import HearthBase
import HubLocal
import MediaModel
import SendspinKit
import Synchronization

/// One leader's time with this machine's player.
final class Visit: Sendable {
    private struct State {
        var activity: LeaderConnection.Activity
        var hasPlayed = false
        var isPlayer = false
        /// Nil until the leader's clock is known.
        var caution: Microseconds?
        var format: SoundFormat?
        var outputDelay = 0
        /// The leader's last volume and the gain that it gave, since the player's own steps are coarser.
        var setVolume: (level: Int, gain: Double)?
        var reported: LeaderConnection.Report?
    }

    /// What it takes to open the card and learn its clock.
    private static let coldLeadTime = Microseconds(milliseconds: 400)
    /// Sendspin's volume is the gain to the power of 1/1.5.
    private static let volumeCurve = 1.5

    let connection: LeaderConnection
    let ended = Promise<Void>()
    private let player: GuestPlayer
    private let keys: PlayerKeys
    private let state: Mutex<State>
    private let changes = Broadcast<Void>()

    init(_ connection: LeaderConnection, activity: LeaderConnection.Activity, player: GuestPlayer, keys: PlayerKeys) {
        self.connection = connection
        self.player = player
        self.keys = keys
        state = Mutex(State(activity: activity))
    }

    var activity: LeaderConnection.Activity { state.withLock(\.activity) }
    var hasPlayed: Bool { state.withLock(\.hasPlayed) }

    /// Until the connection ends, or until cancelled.
    func run() async throws {
        defer { player.rest() }
        let delay = try keys.outputDelay()
        let rate = await player.ownRate()
        state.withLock { state in
            state.outputDelay = delay
            state.format = SendspinHost.formats.first { $0.rate == rate } ?? SendspinHost.formats.first
        }
        try await race(
            { try await self.connection.run(obey: self.obey) }, watchPlayer,
            { for await _ in self.changes.subscribe(keeping: 1, startingWith: ()) { try await self.report() } })
    }

    @Sendable private func obey(_ order: LeaderConnection.Order) async throws {
        switch order {
        case .activated(let activity, let isPlayer):
            let format = state.withLock { state in
                state.activity = activity
                state.hasPlayed = state.hasPlayed || activity == .playback
                // A role that is given anew is answered with a whole state.
                if !exchange(&state.isPlayer, with: isPlayer) { state.reported = nil }
                return state.format
            }
            if activity == .playback, isPlayer, let format { player.getReady(at: format.rate) } else { player.rest() }
        case .stream(.sound(let packets)):
            let delay = Microseconds(milliseconds: state.withLock(\.outputDelay))
            return player.play(.sound(packets.map { TimedPacket(time: $0.time - delay, bytes: $0.bytes) }))
        case .stream(let event): return player.play(event)
        case .clock(let estimate, let caution):
            player.setLeaderClock(estimate)
            state.withLock { $0.caution = caution }
        case .volume(let level):
            await player.setGain(pow(Double(level) / 100, Self.volumeCurve))
            state.withLock { $0.setVolume = (level, player.standing.gain) }
        case .mute(let isMuted): await player.setMuted(isMuted)
        case .outputDelay(let milliseconds):
            state.withLock { $0.outputDelay = milliseconds }
            attempt("Saving the player's delay") { try keys.setOutputDelay(milliseconds) }
        case .other: return
        }
        changes.send(())
    }

    @Sendable private func watchPlayer() async throws {
        var interruptions = player.standing.interruptions
        for await _ in player.changes() {
            let count = player.standing.interruptions
            if exchange(&interruptions, with: count) != count { try await connection.leave() }
            changes.send(())
        }
    }

    /// The first is sent once the clock is good, since a leader may start as soon as it has that.
    private func report() async throws {
        let standing = player.standing
        let news: LeaderConnection.Report? = state.withLock { state in
            guard state.isPlayer, let caution = state.caution else { return nil }
            var report = LeaderConnection.Report()
            let level = Int(clamping: 100 * pow(standing.gain, 1 / Self.volumeCurve))
            // One that was held to the owner's limit is told as it is.
            report.volume =
                state.setVolume.flatMap { $0.gain == standing.gain && abs($0.level - level) <= 2 ? $0.level : nil }
                ?? level
            report.isMuted = standing.isMuted
            report.outputDelay = state.outputDelay
            report.leadTime = ((standing.leadTime ?? Self.coldLeadTime) + caution) / 1000 + 1
            report.preferredFormat = state.format
            return exchange(&state.reported, with: report) != report ? report : nil
        }
        if let news { try await connection.send(news) }
    }
}
