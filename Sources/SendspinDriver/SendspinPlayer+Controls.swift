import HearthBase
import HubCore
import MediaModel
import SendspinKit
import Synchronization

extension SendspinPlayer: VolumeControl {
    /// How long a player that was not to be had is left alone by those who only ask.
    private static let restTime = Duration.seconds(30)

    /// A player that is following another leader tells nothing.
    func loudness() async -> (level: Int?, isMuted: Bool?) {
        let (call, refusal) = state.withLock { ($0.call, $0.refusal) }
        var standing = call?.connection.standing
        if standing?.isAvailable == nil, refusal.map({ $0.at + Self.restTime < .now }) ?? true {
            do { standing = try await connected(within: .seconds(1)).standing } catch {
                if !Task.isCancelled { state.withLock { $0.refusal = (Failure(error), .now) } }
            }
        }
        return (standing?.volume, standing?.isMuted)
    }

    func setVolume(_ level: Int) async throws {
        let connection = try await connected()
        guard connection.standing.takesVolume else { throw Failure.cannot(.volume, device: record.name) }
        connection.setVolume(level.asVolume)
    }

    func changeVolume(by steps: Int) async throws {
        try await setVolume((connected().standing.volume ?? 0) + steps.asVolumeChange)
    }

    func setMuted(_ isMuted: Bool?) async throws {
        let connection = try await connected()
        guard connection.standing.takesMute else { throw Failure(.unsupported, "It cannot be muted.") }
        connection.setMuted(isMuted ?? (connection.standing.isMuted != true))
    }

    private func connected(within limit: Duration = .seconds(5)) async throws -> PlayerConnection {
        // The dial outlasts a caller that gives up, since an older player waits long for a leader that has hung up.
        let dialled = Promise<Call>()
        core.tasks.spawn { do { dialled.succeed(try await self.connect()) } catch { dialled.fail(error) } }
        return try await withDeadline(limit, waitingFor: "It") {
            let call = try await dialled.value
            _ = try await self.standing(on: call)
            return call.connection
        }
    }
}

extension SendspinPlayer {
    func show(_ playing: GroupDisplay) {
        state.withLock { $0.display = playing }
        showLatest()
    }

    func showLatest() {
        guard case (let call?, let display?) = state.withLock({ ($0.call, $0.display) }) else { return }
        let status = display.status
        var metadata = ServerState.Metadata(at: display.time)
        metadata.title = status.title.map(Self.shortened)
        metadata.artist = status.artist.map(Self.shortened)
        metadata.album = status.album.map(Self.shortened)
        metadata.artworkUrl = display.artwork
        if status.state != .stopped {
            metadata.progress = ServerState.Progress(
                position: status.position ?? 0, duration: status.duration, isMoving: status.state == .playing)
        }
        let controller = ServerState.Controller(
            volume: display.volume ?? 100, muted: status.muted ?? false, repeats: (status.repeats ?? .off).rawValue,
            shuffle: status.shuffle ?? false, seekLimit: status.canSeek ? status.duration : nil)
        let isPlaying = status.state.isMoving
        call.connection.show(GroupUpdate(isPlaying: isPlaying, id: display.id, name: Self.shortened(display.name)))
        call.connection.show(ServerState(metadata: metadata, controller: controller))
    }

    private static func shortened(_ text: String) -> String { text.cut(toScalars: 500) }

    func hear(_ news: PlayerConnection.News) {
        switch news {
        case .standingChanged:
            changes.send(())
            happenings.send(.loudnessChanged)
        case .left: happenings.send(.left)
        case .command(let command): if let button = OutputNews.Button(command) { happenings.send(.pressed(button)) }
        }
    }
}

extension OutputNews.Button {
    /// Nil for one that the hub did not offer, or that lacks its value.
    init?(_ command: ClientCommand.Controller) {
        let button: Self? =
            switch ClientCommand.Name(rawValue: command.command) {
            case .play: .play
            case .pause: .pause
            case .stop: .stop
            case .next: .next
            case .previous: .previous
            case .volume: command.volume.flatMap { (0...100).contains($0) ? .volume($0) : nil }
            case .mute: command.mute.map(Self.mute)
            case .seek: command.positionMs.map { .seek(Double($0) / 1000) }
            case .shuffle: .shuffle(true)
            case .unshuffle: .shuffle(false)
            case .repeatOff: .repeats(.off)
            case .repeatOne: .repeats(.one)
            case .repeatAll: .repeats(.all)
            case nil: nil
            }
        guard let button else { return nil }
        self = button
    }
}
