import HearthBase
import SimulatorSupport

/// What a test can see and change.
extension SimulatedChromecast {
    package var faults: [String] { history.faults }
    package var appName: String? { app?.name }

    package var facts: PlayerFacts {
        var facts = PlayerFacts()
        facts.played = history.played
        facts.volume = Int(clamping: level * 100)
        facts.isMuted = isMuted
        guard let session else { return facts }
        facts.state =
            switch session.motion {
            case .loading: .buffering
            case .playing: .playing
            case .paused: .paused
            }
        facts.url = session.current.url
        facts.title = session.current.title
        facts.artist = session.current.media["metadata"]?["artist"]?.string
        facts.position = session.position(at: clock.now)
        facts.length = session.loaded?.duration
        facts.fetched = Array(session.loaded?.head.prefix(MediaReader.headSize) ?? [])
        facts.nextURL = session.item(after: 1)?.url
        return facts
    }

    package func advance(by seconds: Double) {
        clock.advance(by: .seconds(seconds))
        endTrackIfDue()
        replans.send(())
    }

    /// `state` tells what it plays. `advance` takes seconds, and `refuse` a codec that it is then to fail on. After
    /// `record FOLDER`, it keeps there what it decodes.
    package func obey(_ verb: String, _ argument: String) async throws -> JSON {
        switch verb {
        case "state": return state
        case "advance": advance(by: Quantity.seconds.checked(Double(argument)) ?? 0)
        case "refuse": loader.refusedCodec = argument
        case "record": loader.recordingFolder = argument
        default: throw Failure.unknownVerb(verb)
        }
        return .null
    }

    private var state: JSON {
        let facts = facts
        return [
            "state": "\(facts.state)", "app": JSON(appName), "uri": JSON(facts.url), "next": JSON(facts.nextURL),
            "media": session?.current.media ?? .null, "position": .number(facts.position),
            "subtitles": JSON(session?.subtitles),
            "verdict": JSON(session?.loaded == nil ? history.refusals.last : "plays"), "volume": JSON(facts.volume),
            "played": .array(history.played.map(JSON.string)), "followOns": JSON(history.followOns),
            "refusals": .array(history.refusals.map(JSON.string)), "faults": .array(history.faults.map(JSON.string)),
            "fetchedAt": history.fetchedAt.map(JSON.number) ?? .null,
        ]
    }
}
