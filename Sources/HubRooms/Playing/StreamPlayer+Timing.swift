import HearthBase
import HubCore
import MediaModel

/// Decides when the reel is heard, and keeps the rooms supplied. Places and lengths are in microseconds.
extension StreamPlayer {
    /// What the encoders hold back, so that the reel must reach this much further than the rooms need.
    private static let encodingTime = 100e3

    /// The place that is being heard.
    var playhead: Double {
        switch motion {
        case .stopped: 0
        case .waiting(let place), .paused(let place): place
        case .running(let origin, let from): max(from, Double(clock.now) - origin)
        }
    }

    /// How much sound is gathered before starting. A file comes as fast as it is read, and what is live does not.
    private var startLevel: Double {
        guard let track = reel?.current.track, track.kind == .radio else { return hasStalled ? 2e6 : 200e3 }
        if track.url.contains(MediaPort.livePrefix) { return 400e3 }
        return hasStalled ? 3e6 : 1.5e6
    }

    /// Plays until cancelled.
    func run() async {
        while !Task.isCancelled {
            let wake = wakes.subscribe(keeping: 1)
            let due: Microseconds?
            do { due = try step() } catch {
                finish(.failed(Failure(error)))
                continue
            }
            if let due, due <= clock.now {
                await Task.yield()
                continue
            }
            // Only cancellation throws, and that ends the loop.
            try? await race(
                { for await _ in wake { return } },
                { [clock] in if let due { try await clock.sleep(until: due) } else { await untilCancelled() } })
        }
        stop()
    }

    /// Brings the reel up to date with the clock.
    func noteTime() {
        guard case .running = motion, let end = reel?.end else { return }
        if reel?.pass(min(playhead, end)) == true {
            next = nil
            hasStalled = false
            wakes.send(())
            changes.send(())
        }
        if let ending, playhead >= end + Double(fanout.longestDelay) - 1 { finish(ending) }
    }

    /// Does what is due, and returns when more will be.
    private func step() throws -> Microseconds? {
        // Read first, so that a moment which passes during this step is still waited for, and ends the wait at once.
        let now = clock.now
        noteTime()
        guard motion != .stopped else { return nil }
        readOnIfDue()
        if case .waiting(let place) = motion { start(at: place) }
        guard case .running(let origin, let from) = motion, let reel else { return nil }

        let leadTime = Double(fanout.leadTime)
        let lastSent = origin + reel.end - Self.encodingTime
        // A room that only wishes for more time is no reason to stop the others.
        let lastCall = lastSent - (ending == nil ? Double(fanout.latency) : leadTime)
        let isLow = Double(now) >= lastCall
        if fanout.isEmpty || isLow && ending == nil {
            hasStalled = hasStalled || !fanout.isEmpty
            move(to: .waiting(at: min(playhead, reel.end)))
            return now
        }
        isComplete = isComplete || isLow
        // At the start the rooms' time has been allowed for. One that comes later gets only what it can still play.
        let earliest = fanout.encodingCount == 0 && playhead == from ? from : max(from, Double(now) + leadTime - origin)
        if try fanout.send(from: reel, origin: origin, earliest: earliest, now: now, isComplete: isComplete) {
            return now
        }
        let moments = [
            lastCall, origin + reel.end - Self.readAhead + Self.refill,
            origin + reel.end + Double(fanout.longestDelay), reel.following.map { origin + $0.start },
        ]
        return moments.compactMap { $0.map { Microseconds($0.rounded(.up)) } }.filter { $0 > now }.min()
    }

    private func start(at place: Double) {
        guard let reel else { return }
        if let ending, reel.end <= place { return finish(ending) }
        guard summonings == 0, !fanout.isEmpty else { return }
        let soonest = Double(clock.now + fanout.leadTime + clock.startingTime)
        // Another player is playing the same, and has gone on meanwhile.
        let pinned = pinnedOrigin.flatMap { soonest - $0 < Self.readAhead / 2 ? $0 : nil }
        let from = pinned.map { max(place, soonest - $0) } ?? place
        guard ending != nil || reel.end - from >= startLevel else { return }
        pinnedOrigin = nil
        motion = .running(origin: pinned ?? soonest - place, from: from)
        changes.send(())
    }

    private func finish(_ ending: Ending) {
        stop()
        outcome = ending
    }
}
