import HearthBase
import HubCore
import MediaModel

package enum TransportCommand: String, Codable, CaseIterable, Sendable {
    case pause, resume, stop, next, previous
}

/// A device's loudness. What it does not tell is null.
package struct Loudness: Codable, Equatable, Sendable {
    @Nullable package var volume: Int?
    @Nullable package var muted: Bool?
}

extension Playback {
    package func status(_ wanted: String?) async throws -> PlayerStatus {
        try await commanding(wanted) { session, _ in try await session.status() }
    }

    /// The status of every player that is online. One that does not answer is left out.
    package func statuses() async -> [PlayerStatus] {
        let players = devices.offering(.play)
        return await Array(players.enumerated()).concurrentMap { place, device in
            await attempt("Asking \(device.name)") {
                // Hundreds of questions at once would make a key press wait behind them all.
                try await Task.sleep(for: .milliseconds(4) * place)
                return try await withDeadline(.seconds(3), waitingFor: device.name) { try await self.status(device.id) }
            }
        }.compactMap(\.self)
    }

    /// Gives the status now and after each change, until cancelled.
    package func follow(_ wanted: String?, each: @escaping @Sendable (PlayerStatus) async throws -> Void) async throws {
        var room = try await devices.resolve(wanted, as: .player)
        while true {
            try await race(
                { [room] in try await self.followSession(of: room.id, each: each) },
                { [room] in
                    for await _ in self.devices.changes() where self.devices[room.id]?.leaderID != room.leaderID {
                        if self.devices[room.id] != nil { return }
                    }
                })
            guard !Task.isCancelled, let regrouped = devices[room.id] else { return }
            room = regrouped
        }
    }

    private func followSession(of id: String, each: @Sendable (PlayerStatus) async throws -> Void) async throws {
        try await using(id) { session, room in
            let changes = session.changes()
            var last = try await session.status()
            try await each(last.heard(in: room))
            await session.startFollowing()
            for await status in changes where exchange(&last, with: status) != status {
                try await each(status.heard(in: room))
            }
        }
    }

    /// For a lone command: calls `notice` and waits, for as long as the player needs this process for its media or
    /// its queue. If cancelled, it stops the player.
    package func stayWhileNeeded(_ wanted: String?, notice: @Sendable (PlayerStatus) async throws -> Void) async throws
    {
        try await using(wanted) { session, _ in
            guard !services.isServing, await session.queue.needsHub else { return }
            await session.startFollowing()
            var shown: PlayerStatus?
            var silentLooks = 0
            do {
                while await session.queue.needsHub {
                    do {
                        let status = try await session.status()
                        let former = exchange(&shown, with: status)
                        if (status.title, status.problem) != (former?.title, former?.problem) {
                            try await notice(status)
                        }
                        silentLooks = 0
                    } catch let failure as Failure where failure.isAboutConnection && silentLooks < 5 {
                        silentLooks += 1
                    }
                    try await Task.sleep(for: .seconds(1))
                }
            } catch  where Task.isCancelled {
                await despiteCancellation(within: .seconds(2)) {
                    _ = try await session.perform { queue, _ in try await queue.stop() }
                }
                throw error
            }
            if let problem = await session.report.problem { throw Failure(.refused, problem) }
        }
    }

    package func send(_ command: TransportCommand, to wanted: String?) async throws -> PlayerStatus {
        try await commanding(wanted) { session, _ in
            try await session.perform { queue, _ in
                switch command {
                case .pause: try await queue.pause()
                case .resume:
                    if await session.holdsEndedStream, try await queue.count() == 0 { throw Failure.nothingQueued }
                    try await queue.resume()
                case .stop: try await queue.stop()
                case .next: try await queue.next()
                case .previous: try await queue.previous()
                }
            }
        }
    }

    /// Pauses a player if it is playing, and stops one that will not pause, as many will not on a station.
    package func silence(_ wanted: String?) async throws -> PlayerStatus {
        try await commanding(wanted) { session, _ in
            try await session.perform { queue, report in
                guard report.isMoving else { return }
                do { try await queue.pause() } catch let refusal as Failure where !refusal.isAboutConnection {
                    // The room that it plays along with may have been paused just before.
                    if try await session.link.player.report().isMoving { try await queue.stop() }
                }
            }
        }
    }

    /// Seeks to `position`, or by `offset` from where the player is.
    package func seek(_ wanted: String?, position: Double?, offset: Double?) async throws -> PlayerStatus {
        let isInRange = (position ?? 0) >= 0 && abs(position ?? offset ?? 0) < 1e6
        guard (position == nil) != (offset == nil), isInRange else {
            throw Failure(.invalid, "Give either a position or an offset, in seconds.")
        }
        return try await commanding(wanted) { session, _ in
            try await session.perform { queue, report in
                guard report.track?.kind != .radio else {
                    throw Failure(.conflict, "A radio station cannot be sought.", hint: "It is live.")
                }
                guard let target = position ?? report.position.map({ max(0, $0 + (offset ?? 0)) }) else {
                    throw Failure(.unsupported, "It does not tell its position.", hint: "Give a time from the start.")
                }
                if let duration = report.track?.duration, target >= duration {
                    throw Failure(
                        .conflict, "The track lasts only \(ClockTime.format(duration)).", hint: "Give an earlier time.")
                }
                try await queue.seek(to: target)
                // After a step this small, the former position passes for the outcome, and the next step would start from it.
                if offset != nil, let former = report.position, former != target, abs(target - former) <= 2 {
                    await session.link.settle { told in
                        told.position.map { abs($0 - target) < abs($0 - former) } ?? true
                    }
                }
            }
        }
    }

    /// Sets or changes the level, as far as asked, and returns the loudness.
    package func volume(_ wanted: String?, level: Int?, change: Int?) async throws -> Loudness {
        try Self.check(level: level, change: change)
        return try await adjust(wanted, isOnlyReading: level == nil && change == nil) { control, before in
            if let level { try await control.setVolume(level) }
            if let change { try await control.changeVolume(by: change) }
            return before.volume.map { $0 != (level ?? ($0 + (change ?? 0)).asVolume) } ?? false
        }
    }

    /// Mutes or unmutes; nil switches to the other.
    package func mute(_ wanted: String?, _ isMuted: Bool?) async throws -> Loudness {
        try await adjust(wanted) { control, before in
            try await control.setMuted(isMuted)
            return before.muted != nil && before.muted != isMuted
        }
    }

    package static func check(level: Int?, change: Int?) throws {
        let areInRange = (0...100).contains(level ?? 0) && (-100...100).contains(change ?? 0)
        let areBothGiven = level != nil && change != nil
        guard areInRange, !areBothGiven else {
            throw Failure(.invalid, "Give either a level from 0 to 100 or a change from -100 to +100.")
        }
    }

    /// - Parameter change: Returns whether the loudness should now be other than it was.
    private func adjust(
        _ wanted: String?, isOnlyReading: Bool = false,
        _ change: (any VolumeControl, _ before: Loudness) async throws -> Bool
    ) async throws -> Loudness {
        try await devices.using(wanted, as: .player, .remote) { device in
            // A player with a fixed level has nothing to tell, which is no error.
            if isOnlyReading, device.offering(.volume) == nil { return Loudness(volume: nil, muted: nil) }
            let control = try device.require(.volume)
            func read() async throws -> Loudness {
                let (level, isMuted) = try await control.loudness()
                return Loudness(volume: level, muted: isMuted)
            }
            guard !isOnlyReading else { return try await read() }
            return try await services.volumeTurns.withLock(on: device.id) {
                let before = try await read()
                let shouldDiffer = try await change(control, before)
                // Some players report the old loudness for a moment.
                if let after = await settled(read, isOutcome: { !shouldDiffer || $0 != before }) { return after }
                return try await read()
            }
        }
    }
}
