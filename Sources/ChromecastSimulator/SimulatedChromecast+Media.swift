import ChromecastKit
import HearthBase
import MediaModel
import SimulatorSupport

/// The media namespace.
extension SimulatedChromecast {
    func obey(media type: String, _ body: JSON, _ request: Request) {
        endTrackIfDue()
        switch type {
        case "GET_STATUS":
            let status = session.map { JSON(members: $0.status(at: clock.now, inFull: true)) }
            reply(to: request, ["type": "MEDIA_STATUS", "status": .array(status.map { [$0] } ?? [])])
        case "LOAD": load([body], at: 0, request)
        case "QUEUE_LOAD": load(body["items"]?.items ?? [], at: Int(clamping: body["startIndex"]?.number ?? 0), request)
        default:
            guard let session, body["mediaSessionId"] == JSON(session.id) else {
                return refuse(request, "INVALID_MEDIA_SESSION_ID")
            }
            control(session, type, body, request)
        }
    }

    /// Ends each track on time, until cancelled.
    @Sendable func keepTime() async throws {
        while true {
            let replanned = replans.subscribe(keeping: 1)
            endTrackIfDue()
            await replanned.waitForNext(atMost: .seconds(max(timeLeft ?? 3600, 0.01)))
            try Task.checkCancellation()
        }
    }

    func endTrackIfDue() {
        guard let timeLeft, timeLeft <= 0 else { return }
        guard let next = session?.item(after: 1) else { return end("FINISHED", answering: nil) }
        history.followOns += 1
        start(next, from: 0, answering: nil)
    }

    private var timeLeft: Double? {
        guard let session, case .playing = session.motion, let duration = session.loaded?.duration else { return nil }
        return duration - session.position(at: clock.now)
    }

    private func load(_ given: [JSON], at index: Int, _ request: Request) {
        guard let items = items(from: given), items.indices.contains(index) else {
            return refuse(request, "INVALID_PARAMS")
        }
        // A real one answers first with the end of what it was playing.
        end("INTERRUPTED", answering: request)
        lastID += 1
        session = Session(id: lastID, items: items, current: items[index])
        // VLC gives this as text.
        let autoplays = ![false, "false"].contains(given[index]["autoplay"])
        start(items[index], from: given[index]["currentTime"]?.number ?? 0, autoplays: autoplays, answering: request)
    }

    /// Nil unless each has media, and leaves its id to the receiver.
    private func items(from given: [JSON]) -> [Session.Item]? {
        let items = given.compactMap { entry -> Session.Item? in
            guard let media = entry["media"], media["contentId"]?.string != nil, entry["itemId"] == nil else {
                return nil
            }
            lastID += 1
            return Session.Item(id: lastID, media: media, activeTrackIDs: entry["activeTrackIds"]?.items ?? [])
        }
        return items.count == given.count ? items : nil
    }

    private func control(_ session: Session, _ type: String, _ body: JSON, _ request: Request) {
        let position = session.position(at: clock.now)
        switch type {
        case "STOP": return end("CANCELLED", answering: request)
        case "PLAY" where session.motion == .loading, "PAUSE" where session.motion == .loading,
            "SEEK" where session.motion == .loading:
            return reply(to: request, ["type": "INVALID_PLAYER_STATE"])
        case "PLAY", "PAUSE": move(to: position, playing: type == "PLAY")
        case "SEEK":
            guard let target = Quantity.seconds.checked(body["currentTime"]?.number), session.loaded?.rest == nil else {
                return refuse(request, "INVALID_PARAMS")
            }
            let wasPlaying = session.motion != .paused(at: position)
            move(to: target, playing: body["resumeState"].map { $0 == "PLAYBACK_START" } ?? wasPlaying)
        case "EDIT_TRACKS_INFO":
            Task { await showTracks(body["activeTrackIds"]?.items ?? [], of: session.current, request) }
            return
        case "QUEUE_INSERT":
            guard let added = items(from: body["items"]?.items ?? []) else { return refuse(request, "INVALID_PARAMS") }
            let place = session.items.firstIndex { JSON($0.id) == body["insertBefore"] } ?? session.items.count
            self.session?.items.insert(contentsOf: added, at: place)
        case "QUEUE_REMOVE":
            let ids = body["itemIds"]?.items ?? []
            guard !ids.contains(JSON(session.current.id)) else { return end("INTERRUPTED", answering: request) }
            self.session?.items.removeAll { ids.contains(JSON($0.id)) }
        case "QUEUE_UPDATE":
            let named = session.items.first { JSON($0.id) == body["currentItemId"] }
            let steps = body["jump"]?.number.map { Int(clamping: min(max($0, -1000), 1000)) }
            if let item = named ?? steps.flatMap(session.item(after:)) {
                return start(item, from: 0, answering: request)
            }
        default: return refuse(request, "INVALID_COMMAND")
        }
        tellStatus(inFull: type.hasPrefix("QUEUE"), answering: request)
    }

    private func showTracks(_ ids: [JSON], of item: Session.Item, _ request: Request) async {
        do {
            let text = try await loader.subtitles(of: item.media, active: ids)
            if session?.current.id == item.id {
                session?.current.activeTrackIDs = ids
                session?.subtitles = text
            }
            tellStatus(inFull: false, answering: request)
        } catch {
            history.refusals.append(Failure(error).message)
            refuse(request, "INVALID_PARAMS")
        }
    }

    private func move(to position: Double, playing: Bool) {
        session?.motion = playing ? .playing(origin: clock.now - .seconds(position)) : .paused(at: position)
        replans.send(())
    }

    private func start(_ item: Session.Item, from position: Double, autoplays: Bool = true, answering request: Request?)
    {
        session?.fetching?.cancel()
        session?.current = item
        session?.motion = .loading
        session?.loaded = nil
        history.fetchedAt = nil
        tellStatus(inFull: false, answering: nil)
        let isPhoto = item.media["contentType"]?.string?.hasPrefix("image/") == true
        session?.fetching = Task {
            do {
                let loaded = try await loader.load(item.media) { await self.noteFetch() }
                let subtitles = try await loader.subtitles(of: item.media, active: item.activeTrackIDs)
                try Task.checkCancellation()
                session?.loaded = loaded
                session?.subtitles = subtitles
                move(to: Quantity.seconds.checked(position) ?? 0, playing: autoplays && !isPhoto)
                history.played.append(item.title ?? "")
                tellStatus(inFull: true, answering: request)
                try await loader.consume(loaded, from: item.url ?? "", number: history.played.count)
                if loaded.rest != nil, !Task.isCancelled { end("FINISHED", answering: nil) }
            } catch {
                fail(Failure(error), answering: session?.loaded == nil ? request : nil)
            }
        }
    }

    private func noteFetch() { history.fetchedAt = MonotonicClock().now.asSeconds }

    private func fail(_ failure: Failure, answering request: Request?) {
        guard !Task.isCancelled else {
            if let request { reply(to: request, ["type": "LOAD_CANCELLED"]) }
            return
        }
        history.refusals.append(failure.message)
        if let request {
            reply(to: request, ["type": "LOAD_FAILED", "detailedErrorCode": failure.code.map(JSON.init)])
        }
        end("ERROR", answering: nil)
    }

    /// The reason is told once. From then on it has no session.
    private func end(_ reason: String, answering request: Request?) {
        guard let ended = session.take() else { return }
        ended.fetching?.cancel()
        var status = ended.status(at: clock.now, inFull: false)
        status.merge(["playerState": "IDLE", "idleReason": .string(reason), "extendedStatus": nil]) { $1 }
        tell(status, answering: request)
    }

    private func tellStatus(inFull: Bool, answering request: Request?) {
        if let session { tell(session.status(at: clock.now, inFull: inFull), answering: request) }
    }

    private func tell(_ status: [String: JSON?], answering request: Request?) {
        guard let app else { return }
        broadcast(
            ["type": "MEDIA_STATUS", "status": [JSON(members: status)]], from: app.sessionID, .media, answering: request
        )
    }

    private func refuse(_ request: Request, _ reason: String) {
        reply(to: request, ["type": "INVALID_REQUEST", "reason": .string(reason)])
    }

    private func reply(to request: Request, _ members: [String: JSON?]) {
        if let app { answer(request, members, from: app.sessionID, .media) }
    }
}
