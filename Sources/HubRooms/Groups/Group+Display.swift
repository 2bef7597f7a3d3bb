import HearthBase
import HubControl
import HubCore
import MediaModel

/// Shows what a group plays, in its rooms and in the app, and obeys the rooms' own buttons.
extension Group {
    /// Runs until cancelled, and starts afresh when its rooms or their facets change.
    @Sendable func display() async throws {
        while true {
            let rooms = presentRooms
            try await race(
                { [seatChanges] in
                    for await _ in seatChanges.subscribe(keeping: 1, startingWith: ())
                    where await !self.hasRooms(rooms) { return }
                },
                { [services] in for await _ in services.devices.changes() where await !self.hasRooms(rooms) { return }
                },
                {
                    await attempt("Following a group") { try await self.display(in: rooms) }
                    try await Task.sleep(for: .milliseconds(200))
                })
            try Task.checkCancellation()
        }
    }

    private var presentRooms: [Device] {
        services.devices.all.filter { $0.isOnline && $0.standIn?.player === player }
    }

    private func hasRooms(_ rooms: [Device]) -> Bool {
        presentRooms.elementsEqual(rooms) { $0.summary == $1.summary && $0.leaderID == $1.leaderID }
    }

    private func display(in rooms: [Device]) async throws {
        guard let first = rooms.first(where: { $0.leaderID == $0.id }) ?? rooms.first else {
            return await untilCancelled()
        }
        let (ticks, ticker) = AsyncStream<Void>.makeStream(bufferingPolicy: .bufferingNewest(1))
        try await race(
            { [services] in try await services.playback.follow(first.id) { _ in ticker.yield() } },
            { [player] in await player.follow { ticker.yield() } },
            {
                await withDiscardingTaskGroup { tasks in
                    for room in rooms { tasks.addTask { await self.attend(to: room) } }
                }
                await untilCancelled()
            },
            {
                var shown: [String: (status: PlayerStatus, at: Microseconds)] = [:]
                for await _ in ticks { try await self.show(in: rooms, asking: first, after: &shown) }
            })
    }

    private func show(
        in rooms: [Device], asking first: Device, after shown: inout [String: (status: PlayerStatus, at: Microseconds)]
    ) async throws {
        var status = try await services.playback.status(first.id)
        let own = await player.report()
        let time = services.core.options.soundClock.now
        // The player may have gone on while the leader's volume was asked for.
        if own.track?.url == status.uri, own.state == status.state, status.delivery?.method == .direct {
            status.position = own.position
        }
        let statuses = await rooms.concurrentMap { [status] room in
            await attempt("Asking \(room.name)") {
                try await withDeadline(.seconds(2), waitingFor: room.name) { await status.heard(in: room) }
            }
        }.compactMap(\.self)
        let levels = statuses.compactMap(\.volume)
        status.muted = !statuses.isEmpty && statuses.allSatisfy { $0.muted == true }
        let display = GroupDisplay(
            id: id, name: name, status: status, artwork: coverAddress(of: own.track, shownAs: status),
            volume: levels.isEmpty ? nil : levels.reduce(0, +) / levels.count, time: time)
        for room in rooms { room.offering(.sync)?.show(display) }

        // The leader's own session speaks for that.
        for heard in statuses where heard.device != first.leaderID {
            let former = shown[heard.device]
            if let former, heard.follows(from: former.status, after: (time - former.at).asSeconds) { continue }
            shown[heard.device] = (heard, time)
            services.core.events.send(.playback(heard))
            if former?.status.queueVersion != heard.queueVersion {
                services.core.events.send(.queueChanged(device: heard.device))
            }
        }
    }

    /// A track comes with a cover that other machines can reach. Only a live stream's changes while it plays.
    private func coverAddress(of track: Track?, shownAs status: PlayerStatus) -> String? {
        guard let track, status.uri != nil else { return nil }
        guard track.url.contains(MediaPort.livePrefix) else { return track.artwork }
        return status.artwork.flatMap(services.playback.artwork.address)
    }

    /// Passes on what happens at a room. A change of its volume shows as one of the player's.
    private func attend(to room: Device) async {
        await withDiscardingTaskGroup { [player] tasks in
            if let own = room.alone.offering(.play) { tasks.addTask { await own.follow { player.changes.send(()) } } }
            guard let news = room.offering(.sync)?.news() else { return }
            for await item in news {
                switch item {
                case .loudnessChanged: player.changes.send(())
                // Leaving ends this task.
                case .left: services.core.tasks.spawn { try await self.dismiss(room) }
                case .pressed(let button):
                    await attempt("A button on \(room.name)") { try await obey(button, in: room) }
                }
            }
        }
    }

    private func dismiss(_ room: Device) async throws {
        if order.count > 1 { try await registry?.dismiss(room.id) } else { await player.stop() }
    }

    private func obey(_ button: OutputNews.Button, in room: Device) async throws {
        let playback = services.playback
        switch button {
        case .play: _ = try await playback.send(.resume, to: room.id)
        case .pause: _ = try await playback.send(.pause, to: room.id)
        case .stop: _ = try await playback.send(.stop, to: room.id)
        case .next: _ = try await playback.send(.next, to: room.id)
        case .previous: _ = try await playback.send(.previous, to: room.id)
        case .seek(let seconds): _ = try await playback.seek(room.id, position: seconds, offset: nil)
        case .shuffle(let isOn): _ = try await playback.setMode(room.id, shuffle: isOn, repeats: nil, gapless: nil)
        case .repeats(let mode): _ = try await playback.setMode(room.id, shuffle: nil, repeats: mode, gapless: nil)
        case .volume(let level): try await registry?.setVolume(level, around: room.id)
        case .mute(let isMuted):
            for mate in presentRooms {
                await attempt("Muting \(mate.name)") { try await playback.mute(mate.id, isMuted) }
            }
        }
    }
}
