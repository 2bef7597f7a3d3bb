import HearthBase
import MediaModel

extension CastSender {
    /// A TV may have to wake, and a conversion to begin.
    private static let startingTime = Duration.seconds(30)
    /// How many seconds before a track's end the receiver fetches the next.
    private static let preloadTime = 20
    private static let otherAppsTime = Duration.seconds(2)

    /// Asks the receiver, and the app that it runs, how they stand.
    package func state() async throws -> ReceiverState { try await refreshed().receiver }

    /// What it last told, or else `state()`.
    package func knownState() async throws -> ReceiverState {
        let known = try await connection().receiver
        return known.volume == nil ? try await state() : known
    }

    /// Plays a track in the Default Media Receiver, in place of whatever any app is playing.
    ///
    /// - Throws: `unsupported`, with a code, if the receiver could not load it.
    package func load(_ track: Track, from seconds: Double) async throws {
        let connection = try await refreshed()
        let app = try await launchedMediaReceiver(on: connection)
        let request: [String: JSON?] = [
            "type": "LOAD", "media": track.castMedia, "autoplay": true, "currentTime": .number(seconds),
            "activeTrackIds": track.subtitleOptions == nil ? nil : track.activeTrackIDs,
        ]
        let formerID = connection.receiver.media?.id
        try await connection.ask(app.transportID, .media, request, within: Self.startingTime) { body, isReply, state in
            if isReply { try Self.checkNoRefusal(in: body) }
            guard state.app?.sessionID == app.sessionID else { throw Failure.overtaken }
            // The first answers may tell of the former track's end, and that this one is being fetched.
            guard let media = state.media, media.id != formerID, !media.isLoading else { return false }
            guard isReply || media.track?.url == track.url else { return false }
            if media.state == .over(.failed) { throw Self.loadFailure(code: 0) }
            return !media.isOver
        }
    }

    /// Makes a track the only one to follow in the receiver's queue, or leaves none.
    package func preload(_ track: Track?) async throws {
        let connection = try await refreshed()
        guard connection.receiver.app?.isDefaultMediaReceiver == true, let media = connection.receiver.media,
            !media.isOver
        else {
            if track == nil { return }
            throw Failure(.unsupported, "It is playing nothing that a track could follow.")
        }
        if !media.otherItemIDs.isEmpty {
            try await tell("QUEUE_REMOVE", ["itemIds": .array(media.otherItemIDs.map(JSON.init))], on: connection)
        }
        guard let track else { return }
        let item: JSON = ["media": track.castMedia, "autoplay": true, "preloadTime": JSON(Self.preloadTime)]
        try await tell("QUEUE_INSERT", ["items": [item]], on: connection)
    }

    /// Shows the subtitles at an address, or none. Returns false if they did not come with what is playing.
    package func show(subtitles url: String?) async throws -> Bool {
        let connection = try await refreshed()
        let id = url.flatMap { connection.receiver.media?.trackID(ofSubtitles: $0) }
        guard connection.receiver.media?.isOver == false, url == nil || id != nil else { return false }
        try await tell("EDIT_TRACKS_INFO", ["activeTrackIds": .array(id.map { [JSON($0)] } ?? [])], on: connection)
        return true
    }

    package func pause() async throws { try await tell("PAUSE", on: refreshed()) }
    package func resume() async throws { try await tell("PLAY", on: refreshed()) }

    package func seek(to seconds: Double) async throws {
        try await tell("SEEK", ["currentTime": .number(seconds)], on: refreshed())
    }

    /// The Default Media Receiver stays open, and so starts the next thing sooner. Any other app is ended.
    package func stop() async throws {
        let connection = try await refreshed()
        guard let app = connection.receiver.app else { return }
        if !app.isDefaultMediaReceiver {
            try await tellPlatform(["type": "STOP", "sessionId": .string(app.sessionID)], on: connection)
        } else if connection.receiver.media?.isOver == false {
            try await tell("STOP", on: connection)
        }
    }

    /// - Parameter level: From 0 to 100.
    package func setVolume(_ level: Int) async throws {
        guard try await !knownState().hasFixedVolume else {
            throw Failure(.unsupported, "Its volume is fixed.", hint: "Use the remote of the TV or the amplifier.")
        }
        let volume: JSON = ["level": .number(Double(level) / 100)]
        try await tellPlatform(["type": "SET_VOLUME", "volume": volume], on: connection())
    }

    package func setMuted(_ isMuted: Bool) async throws {
        try await tellPlatform(["type": "SET_VOLUME", "volume": ["muted": .bool(isMuted)]], on: connection())
    }

    /// A connection whose `receiver` is up to date. Position is never pushed, so this asks.
    private func refreshed() async throws -> CastConnection {
        let connection = try await connection()
        try await tellPlatform(["type": "GET_STATUS"], on: connection)
        guard let app = connection.receiver.app, app.speaksMedia else { return connection }
        let limit = app.isDefaultMediaReceiver ? CastConnection.answerTime : Self.otherAppsTime
        do {
            try await connection.ask(app.transportID, .media, ["type": "GET_STATUS"], within: limit) {
                _, isReply, state in isReply || state.app?.sessionID != app.sessionID
            }
        } catch let failure as Failure where failure.kind == .timeout && !app.isDefaultMediaReceiver {
            Log.detail("\(app.name ?? app.id) does not tell what it plays.")
        }
        return connection
    }

    private func launchedMediaReceiver(on connection: CastConnection) async throws -> ReceiverState.App {
        @Sendable func running(in state: ReceiverState) -> ReceiverState.App? {
            state.app.flatMap { $0.isDefaultMediaReceiver && $0.speaksMedia ? $0 : nil }
        }
        if let app = running(in: connection.receiver) { return app }
        let request: [String: JSON?] = ["type": "LAUNCH", "appId": .string(ReceiverState.App.defaultMediaReceiver)]
        try await connection.ask(CastMessage.platform, .receiver, request, within: Self.startingTime) {
            body, isReply, state in
            if isReply { try Self.checkNoRefusal(in: body) }
            return running(in: state) != nil
        }
        guard let app = running(in: connection.receiver) else { throw Failure.overtaken }
        return app
    }

    /// A receiver that leaves this unanswered is given a new connection next time.
    private func tellPlatform(_ request: [String: JSON?], on connection: CastConnection) async throws {
        do {
            try await connection.ask(CastMessage.platform, .receiver, request, judge: Self.isAcceptance)
        } catch let failure as Failure where failure.kind == .timeout {
            connection.close(because: failure)
            throw failure
        }
    }

    /// Gives a command to the media session of whichever app is running.
    private func tell(_ type: String, _ members: [String: JSON?] = [:], on connection: CastConnection) async throws {
        let receiver = connection.receiver
        if let app = receiver.app, !app.speaksMedia {
            throw Failure(.unsupported, "\(app.name ?? "Its app") takes commands only from its own sender.")
        }
        guard let app = receiver.app, let media = receiver.media, !media.isOver else {
            throw Failure(.conflict, "Nothing is playing.")
        }
        let request = members.merging(["type": .string(type), "mediaSessionId": JSON(media.id)]) { $1 }
        try await connection.ask(app.transportID, .media, request, judge: Self.isAcceptance)
    }

    @Sendable private static func isAcceptance(_ body: JSON, isReply: Bool, _: ReceiverState) throws -> Bool {
        if isReply { try checkNoRefusal(in: body) }
        return isReply
    }

    private static func checkNoRefusal(in reply: JSON) throws {
        let reason = reply["reason"]?.line.map { " (\($0))" } ?? ""
        switch reply["type"]?.string {
        case "LOAD_FAILED", "ERROR": throw loadFailure(code: reply["detailedErrorCode"]?.integer ?? 0)
        case "LOAD_CANCELLED": throw Failure.overtaken
        case "LAUNCH_ERROR":
            throw Failure(
                .refused, "It did not start its player\(reason).",
                hint: "A Cast device fetches its player from Google, so it needs the internet.")
        case "INVALID_PLAYER_STATE": throw Failure(.conflict, "Nothing is playing.")
        case "INVALID_REQUEST": throw Failure(.refused, "It refused the command\(reason).")
        default: break
        }
    }

    private static func loadFailure(code: Int) -> Failure {
        let networkError = 103
        return Failure(
            .unsupported, code == networkError ? "It could not fetch the media." : "It could not load the media.",
            hint: "Check that it can reach this machine: `hearthcast doctor` looks for the cause.", code: code)
    }
}
