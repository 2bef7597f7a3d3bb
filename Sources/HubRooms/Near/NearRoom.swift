import HearthBase
import HubControl
import HubCore
import HubLive
import MediaModel
import Synchronization

/// A room that only fetches addresses, playing along with a group as closely as its reports allow.
final class NearRoom: TimedSink {
    /// How long a player may take to begin, or leave its stream unread.
    private static let patience = Duration.seconds(15)
    /// A player whose position has not ticked by then does not count it.
    private static let tickingTime = Duration.seconds(4)
    private static let measuringInterval = Duration.seconds(60)
    /// A move makes the sound jump, so one within the error of a player's reports is passed over.
    private static let tolerance = Microseconds(milliseconds: 150)

    private let room: Device
    private let title: String
    private let services: RoomServices
    private let stream = Mutex<NearStream?>(nil)

    init(_ room: Device, title: String, services: RoomServices) {
        self.room = room
        self.title = title
        self.services = services
    }

    private var clock: any SoundClock { services.core.options.soundClock }

    func send(_ event: StreamEvent) { stream.withLock { $0 }?.take(event) }

    func hold(seizing: Bool, report: @escaping @Sendable (OutputTerms?) async -> Void) async throws {
        if !seizing {
            let own = try await room.alone.player(preferring: [.live, .audio]).report()
            let isInUse = own.isMoving || own.isAddressExact && own.track != nil && own.reachedEnd == nil
            if isInUse, own.track?.url.contains(MediaPort.livePrefix) != true { throw Self.taken }
        }
        let fresh = NearStream(clock: clock)
        stream.withLock { $0 = fresh }
        let outlet = SoundOutlet(services.core, for: room, feed: fresh.feed)
        try await services.outlets.serving(outlet) {
            let track = try await services.playback.play(live: outlet.item(titled: title), onPlayerOf: room)
            do { try await follow(track, of: fresh, report: report) } catch {
                await despiteCancellation(within: .seconds(3), track.stop)
                throw error
            }
        }
    }

    private static let taken = Failure(.conflict, "It was stopped, or given something else to play.")

    /// Keeps the stream aligned with the player. It ends only by throwing.
    private func follow(_ track: any LiveTrack, of stream: NearStream, report: (OutputTerms?) async -> Void)
        async throws
    {
        let opened = try await waitUntilPlaying(track, of: stream)
        let started = clock.now
        let lag = Microseconds(seconds: try await room.alone.player(preferring: [.live, .audio]).profile().positionLag)
        /// The earliest that its reports allow, which is the same each time and so can be trimmed.
        func measure() async throws -> Microseconds? {
            let ticked = try await PositionWatch.origin(by: clock, within: Self.tickingTime) {
                try await Self.ask(track)
            }
            // One that seems to play the stream before it has it, or long after, counts from something else.
            let possible = opened - Self.tolerance...opened + Fanout.longestLeadTime
            return ticked.flatMap { possible.contains($0) ? max($0 - lag, opened) : nil }
        }
        var origin = try await measure() ?? started
        await report(stream.align(to: origin))

        let start = ContinuousClock.now
        var nextMeasuring = start + Self.measuringInterval
        while start.duration(to: .now) < SoundOutlet.longestStream, stream.opened == opened {
            try await Task.sleep(for: .seconds(1))
            guard try await Self.ask(track).isMoving || stream.opened != opened else { throw Self.taken }
            guard .now >= nextMeasuring else { continue }
            nextMeasuring = .now + Self.measuringInterval
            guard let first = try await measure(), abs(first - origin) > Self.tolerance,
                let second = try await measure(), abs(second - first) < Self.tolerance
            else { continue }
            origin = second
            await report(stream.align(to: origin))
        }
        // A player that is stopped by its own remote also hangs up.
        guard try await Self.ask(track).isMoving else { throw Self.taken }
        throw Failure(.disconnected, "Its stream is being started again.")
    }

    /// Returns when the player opened the stream.
    private func waitUntilPlaying(_ track: any LiveTrack, of stream: NearStream) async throws -> Microseconds {
        let deadline = ContinuousClock.now + Self.patience
        while .now < deadline {
            if try await Self.ask(track).state == .playing, let opened = stream.opened { return opened }
            try await Task.sleep(for: .milliseconds(50))
        }
        throw Failure.soundNotFetched
    }

    private static func ask(_ track: any LiveTrack) async throws -> PlayerReport {
        guard let report = try await track.report() else { throw taken }
        if let problem = report.problem, report.track != nil { throw Failure(.refused, problem) }
        return report
    }
}
