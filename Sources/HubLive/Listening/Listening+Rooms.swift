import HearthBase
import HubCore
import Synchronization

/// A device's sound on one player.
struct RoomListener: Sendable {
    let id = [UInt8].random(count: 8).hex
    let source: Device
    let player: Device
    /// Settled once the player has been given the stream, and once it has been stopped again.
    let started = Promise<Void>()
    let ended = Promise<Void>()
    /// Settled to make it stop.
    let dismissed = Promise<Void>()
}

extension Listening {
    /// Plays a device's sound on a player until `stop` is called or the player is told to do something else.
    package func start(_ device: String?, in room: String) async throws -> ListeningStatus {
        let listener = try await makeListener(device, in: room)
        let session = session(of: listener.source)
        core.tasks.spawn { [self] in
            do { try await run(listener) } catch  where !Task.isCancelled { session.note(Failure(error)) }
        }
        try await listener.started.value
        return session.status
    }

    /// The same until cancelled, telling how the room stands once it plays and after each change.
    package func follow(
        _ device: String?, in room: String, each: @escaping @Sendable (ListeningStatus) async throws -> Void
    ) async throws {
        let listener = try await makeListener(device, in: room)
        let session = session(of: listener.source)
        try await race(
            { try await self.run(listener) },
            {
                // A failure is the other job's to throw.
                guard (try? await listener.started.value) != nil else { return await untilCancelled() }
                for await status in session.changes()
                where status.rooms.contains(where: { $0.id == listener.player.id }) {
                    try await each(status)
                }
            })
    }

    /// Returns once the player has stopped. One that is not playing this device is no error.
    package func stop(_ device: String?, in room: String) async throws -> ListeningStatus {
        let source = try await core.devices.known(device, as: .remote)
        let player = try await core.devices.known(room, as: .player)
        if let listener = rooms.withLock({ $0[player.id] }), listener.source.id == source.id {
            listener.dismissed.succeed(())
            try await listener.ended.value
        }
        return session(of: source).status
    }

    private func makeListener(_ device: String?, in room: String) async throws -> RoomListener {
        let source = try await core.devices.resolve(device, as: .remote)
        let player = try await core.devices.resolve(room, as: .player)
        try source.check(.listen)
        guard player.id != source.id else {
            throw Failure(.conflict, "\(source.name) cannot play its own sound.", hint: "Name another player.")
        }
        try player.check(.live)
        try player.check(.audio)
        return RoomListener(source: source, player: player)
    }

    private func run(_ listener: RoomListener) async throws {
        let earlier = rooms.withLock { $0.updateValue(listener, forKey: listener.player.id) }
        defer {
            rooms.withLock { if $0[listener.player.id]?.id == listener.id { $0[listener.player.id] = nil } }
            listener.started.fail(Failure(.conflict, "Listening was stopped before it began."))
            listener.ended.succeed(())
        }
        do {
            earlier?.dismissed.succeed(())
            try await earlier?.ended.value
            try await race({ try await self.join(listener) }, { try await listener.dismissed.value })
        } catch {
            listener.started.fail(error)
            throw error
        }
    }

    /// The player is left alone until there is sound to give it.
    private func join(_ listener: RoomListener) async throws {
        let session = session(of: listener.source)
        let hasSound = Promise<Void>()
        try await session.join(as: listener.id, to: listener.source.require(.listen), in: listener.player) { stream in
            try await stream.feed(SoundHandler { _ in hasSound.succeed(()) }) { _ in
                try await withDeadline(Self.connectingTime, waitingFor: listener.source.name) {
                    try await hasSound.value
                }
                try await self.play(stream, for: listener, in: session)
            }
        }
    }

    private func play(_ stream: LiveStream, for listener: RoomListener, in session: ListeningSession) async throws {
        let readers = StreamReaders(stream)
        let outlet = SoundOutlet(core, for: listener.player, feed: readers.feed)
        try await outlets.serving(outlet) {
            var track: (any LiveTrack)?
            var failure: (any Error)?
            do {
                var isDueForRenewal = true
                while isDueForRenewal {
                    let started = try await playback.interrupt(
                        listener.player, with: outlet.item(titled: listener.source.name))
                    track = started
                    listener.started.succeed(())
                    isDueForRenewal = try await watch(started, fedBy: readers) {
                        session.report(latency: $0, of: listener.id)
                    }
                }
            } catch {
                failure = (error as? Failure)?.concerning(listener.player.name) ?? error
            }
            if let track { await despiteCancellation(within: .seconds(3), track.stop) }
            if let failure { throw failure }
        }
    }

    /// Measures the player's latency, in milliseconds, until it stops or goes on to something else.
    ///
    /// - Returns: Whether it should be given the stream anew.
    private func watch(_ track: any LiveTrack, fedBy readers: StreamReaders, measured: (Int) -> Void) async throws
        -> Bool
    {
        var meter = LatencyMeter()
        return try await track.watch(isRead: { readers.liveEdge != nil }) { position in
            if let edge = readers.liveEdge { meter.add(position: position, liveEdge: edge.inSeconds) }
            if let latency = meter.latency { measured(Int(clamping: latency * 1000)) }
            return meter.pause
        }
    }
}
