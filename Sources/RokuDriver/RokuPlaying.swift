import HearthBase
import HubCore
import MediaModel
import RokuKit

/// What the hub knows of a Roku's playing that the Roku does not tell: it reports no title and no address.
struct RokuPlaying {
    /// How long an app may take to start before a stopped player means that it has stopped.
    private static let startingTime = Duration.seconds(20)
    /// How long a running app takes to change from one track to another.
    private static let changeTime = Duration.seconds(3)

    /// What was last handed over, and to which app.
    private(set) var cast: (track: Track, app: String)?
    /// What the app will go on to by itself.
    var next: Track?
    var followers = 0
    /// Set until the cast has been seen to start.
    private var startingSince: ContinuousClock.Instant?
    /// The player as it was last seen with a position, or failing.
    private var seen: (player: MediaPlayer, at: ContinuousClock.Instant)?
    private var stoppedSince: ContinuousClock.Instant?

    /// The app forgets its next track when it is given a new one.
    mutating func begin(_ track: Track, in app: String, at now: ContinuousClock.Instant) {
        cast = (track, app)
        next = nil
        startingSince = now
        stoppedSince = nil
    }

    mutating func forget() {
        cast = nil
        next = nil
        startingSince = nil
        seen = nil
    }

    mutating func report(_ state: RokuState, at now: ContinuousClock.Instant) -> PlayerReport {
        let app = state.screen?.app
        let player = state.player
        // A Roku that refuses to name its app is taken to be in the one that it was sent to.
        let isOurs = cast != nil && (app?.id == cast?.app || state.power == .on && state.screen == nil)
        var report = PlayerReport(
            state: player.map { PlaybackState($0.state) } ?? (state.power == .on ? .unknown : .stopped))
        let isCurrent = isOurs && !isOfFormerCast(player, at: now)
        let hasFailed = isCurrent && player?.hasFailed == true
        if hasFailed || isCurrent && report.state != .stopped { startingSince = nil }
        if isCurrent, let player { follow(player, at: now) }
        if !isOurs, startingSince == nil { next = nil }
        let isStarting = startingSince.map { now - $0 < Self.startingTime } == true
        let isChanging = next != nil && !hasFailed && stoppedSince.map { now - $0 < Self.changeTime } == true
        if isStarting || isChanging {
            report = PlayerReport(state: .buffering, track: cast?.track)
        } else if isOurs || app != nil {
            report.track =
                isOurs ? cast?.track : Track(url: "", kind: .video, title: state.channel?.program ?? app?.name)
            report.position = report.state == .stopped ? nil : player?.position?.inSeconds
            if let duration = player?.duration, player?.isLive == false { report.track?.duration = duration.inSeconds }
        }
        // Someone who leaves the app with the TV's own remote does not want the next track.
        let wasCutShort = !isOurs || hasFailed
        if report.state == .stopped, wasCutShort { report.reachedEnd = false }
        if hasFailed { report.state = .stopped }
        report.problem = hasFailed ? "The Roku could not play it." : nil
        report.isFollowed = followers > 0
        return report
    }

    /// Whether an app that was just given a track still tells of the one before.
    private func isOfFormerCast(_ player: MediaPlayer?, at now: ContinuousClock.Instant) -> Bool {
        guard let player, let startingSince, now - startingSince < Self.changeTime, let former = seen?.player else {
            return false
        }
        if former.hasFailed { return player.hasFailed }
        if let length = player.duration, length == former.duration, let expected = cast?.track.duration,
            abs(length.inSeconds - expected) > 2
        {
            return true
        }
        guard let position = player.position, let before = former.position, before > Self.changeTime else {
            return false
        }
        return player.duration == former.duration && (before...before + Self.changeTime * 2).contains(position)
    }

    /// Notices the change to the next track, which shows only in the length and the position.
    private mutating func follow(_ player: MediaPlayer, at now: ContinuousClock.Instant) {
        let wasStopped = stoppedSince != nil
        stoppedSince = player.state == .stopped ? stoppedSince ?? now : nil
        if player.hasFailed { seen = (player, now) }
        guard player.state != .stopped, let position = player.position else { return }
        if let following = next, let (former, then) = seen, let before = former.position {
            let hasOtherLength = player.duration != nil && former.duration != nil && player.duration != former.duration
            let wasNearEnd = former.duration.map { before + (now - then) + Self.changeTime >= $0 } == true
            if hasOtherLength || position < before && (wasNearEnd || wasStopped) {
                cast?.track = following
                next = nil
            }
        }
        seen = (player, now)
    }
}
