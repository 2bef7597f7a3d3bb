import HearthBase

/// One media session of a simulated receiver: a queue, and a place in it.
struct Session {
    struct Item {
        let id: Int
        let media: JSON
        var activeTrackIDs: [JSON] = []

        var url: String? { media["contentId"]?.string }
        var title: String? { media["metadata"]?["title"]?.string }
    }

    enum Motion: Equatable {
        case loading
        /// `origin` is when, on the simulator's clock, the track's beginning was played.
        case playing(origin: Duration)
        case paused(at: Double)
    }

    let id: Int
    var items: [Item]
    var current: Item
    var motion = Motion.loading
    var loaded: Loader.Loaded?
    var subtitles: String?
    var fetching: Task<Void, Never>?

    func item(after steps: Int) -> Item? {
        items.firstIndex { $0.id == current.id }.flatMap {
            items.indices.contains($0 + steps) ? items[$0 + steps] : nil
        }
    }

    /// In seconds.
    func position(at now: Duration) -> Double {
        switch motion {
        case .loading: 0
        case .playing(let origin): (now - origin).inSeconds
        case .paused(let position): position
        }
    }

    /// As a real one, it leaves out the media and the queue unless they are asked for or have changed.
    func status(at now: Duration, inFull: Bool) -> [String: JSON?] {
        var status: [String: JSON?] = [
            "mediaSessionId": JSON(id), "playbackRate": JSON(1), "currentTime": .number(position(at: now)),
            "supportedMediaCommands": JSON(12303), "volume": ["level": JSON(1), "muted": false],
            "activeTrackIds": .array(current.activeTrackIDs), "currentItemId": JSON(current.id),
            "repeatMode": "REPEAT_OFF",
        ]
        switch motion {
        case .loading:
            status["playerState"] = "IDLE"
            status["extendedStatus"] = ["playerState": "LOADING", "media": current.media]
        case .playing: status["playerState"] = "PLAYING"
        case .paused: status["playerState"] = "PAUSED"
        }
        guard inFull, case .object(var media) = current.media else { return status }
        media["duration"] = loaded?.duration.map(JSON.number) ?? .null
        status["media"] = .object(media)
        status["items"] = .array(items.map { ["itemId": JSON($0.id), "media": $0.media] })
        return status
    }
}

/// What has happened on a simulated receiver.
struct History {
    /// The rules that senders have broken.
    var faults: [String] = []
    /// Why each load failed that did.
    var refusals: [String] = []
    var played: [String] = []
    /// How many tracks followed from its own queue, with no new `LOAD`.
    var followOns = 0
    /// When a server first answered it for the latest track, in seconds of the monotonic clock.
    var fetchedAt: Double?
}
