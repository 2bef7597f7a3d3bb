import HearthBase
import HubCore
import MediaConversion
import MediaModel

extension Playback {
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
                try await session.link.negotiator().selection(of: item).check(change)
                let choices = TrackChoices(
                    audio: change.audio ?? item.choices.audio, subtitles: change.subtitles ?? item.choices.subtitles)
                try await queue.choose(choices)
                guard report.state == .paused else { return }
                await session.link.waitUntilPlaying()
                try await queue.pause()
            }
        }
        return try await tracks(wanted)
    }

    private static func currentItem(of queue: any PlayerQueue, _ report: PlayerReport) async throws -> MediaItem {
        guard report.state != .stopped, let place = report.queueIndex,
            let item = try await queue.item(at: place), item.isFetchable
        else { throw Failure(.conflict, "It is playing nothing of the hub's.", hint: Failure.nothingQueued.hint) }
        return item
    }
}
