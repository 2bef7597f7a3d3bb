import HearthBase
import HubCore
import MediaConversion
import MediaModel

extension Playback {
    /// How many episodes are queued after one. A player that keeps its own queue is given a plan for each beforehand.
    package static let mostEpisodes = 12

    package var languages: Languages { services.languages }

    /// The sound tracks and subtitles of what a player is on.
    package func tracks(_ wanted: String?) async throws -> TrackMenu {
        try await using(wanted) { session, _ in
            if let known = try await session.status().tracks { return known }
            let item = try await Self.currentItem(of: session.queue, session.report)
            guard item.info.kind == .audio || item.info.kind == .video else { return TrackMenu() }
            return try await session.link.negotiator().selection(of: item).menu
        }
    }

    /// Changes the tracks that are given, and plays on from the same moment.
    package func chooseTracks(_ wanted: String?, _ change: TrackChoices) async throws -> TrackMenu {
        guard change != TrackChoices() else { throw Failure(.invalid, "Give a sound track, subtitles or both.") }
        _ = try await using(wanted) { session, _ in
            try await session.perform { queue, report in
                let item = try await Self.currentItem(of: queue, report)
                let selection = try await session.link.negotiator().selection(of: item)
                try selection.check(change)
                let choices = TrackChoices(
                    audio: change.audio?.byLanguage(among: selection.menu.audio) ?? item.choices.audio,
                    subtitles: change.subtitles?.byLanguage(among: selection.menu.subtitles) ?? item.choices.subtitles)
                let episodes = try await Self.placesOfEpisodes(after: item, in: queue, report)
                let wasStartedAgain = try await queue.choose(choices)
                await attempt("Carrying tracks on") { try await queue.carry(choices, to: episodes) }
                guard wasStartedAgain, report.state == .paused else { return }
                await session.link.waitUntilPlaying()
                try await queue.pause()
            }
        }
        return try await tracks(wanted)
    }

    /// The videos that follow one directly. In a queue they are as a rule its series' next episodes.
    private static func placesOfEpisodes(after item: MediaItem, in queue: any PlayerQueue, _ report: PlayerReport)
        async throws -> [Int]
    {
        guard item.info.kind == .video, let next = report.queueIndex.map({ $0 + 1 }) else { return [] }
        let following = try await queue.items(at: next..<next + Self.mostEpisodes)
        return following.prefix { $0.info.kind == .video && $0.isFetchable }.indices.map { next + $0 }
    }

    static func currentItem(of queue: any PlayerQueue, _ report: PlayerReport) async throws -> MediaItem {
        guard report.state != .stopped, let place = report.queueIndex,
            let item = try await queue.item(at: place), item.isFetchable
        else { throw Failure(.conflict, "It is playing nothing of the hub's.", hint: Failure.nothingQueued.hint) }
        return item
    }
}

extension TrackChoice {
    /// A track's number as its language, if that says the same. The next episode may number its tracks otherwise.
    fileprivate func byLanguage(among tracks: [TrackMenu.Entry]) -> TrackChoice {
        guard case .number(let number) = self, let track = tracks.first(where: { $0.number == number }), !track.forced,
            tracks.count(where: { $0.language == track.language && !$0.forced }) == 1,
            let language = track.language.flatMap({ Language($0) })
        else { return self }
        return .language(language)
    }
}
