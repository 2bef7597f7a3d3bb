import HubCore
import MediaModel
import Testing

@testable import HubControl

struct TrackWatchTests {
    /// What the player says at a second, and what the watch should make of it.
    typealias Step = (second: Double, state: PlaybackState, url: String, position: Double?, verdict: TrackWatch.Verdict)

    private static func cue(_ url: String, duration: Double? = 100, kind: MediaKind = .audio) -> Cue {
        var track = Track(url: url, kind: kind)
        track.duration = duration
        return Cue(entry: 1, track: track, needsHub: true)
    }

    private func watch(_ cue: Cue = cue("a%20a")) -> TrackWatch {
        let former = TrackWatch(Self.cue("old"), at: 0, slideSeconds: 8, following: nil)
        var watch = TrackWatch(cue, at: 0, slideSeconds: 8, following: former)
        watch.next = Self.cue("b")
        return watch
    }

    private func follow(_ steps: [Step], with watch: inout TrackWatch, _ story: Comment? = nil) {
        for step in steps {
            let report = PlayerReport(state: step.state, track: Track(url: step.url), position: step.position)
            #expect(
                watch.observe(report, at: step.second) == step.verdict, "\(story?.rawValue ?? "") at \(step.second)")
        }
    }

    @Test func judgesWhatBecameOfATrack() {
        let start: Step = (1, .playing, "a a", 1, .carryOn)
        let stories: KeyValuePairs<Comment, [Step]> = [
            "it runs out": [start, (98, .playing, "a a", 98, .carryOn), (100, .stopped, "", 0, .ended)],
            "the remote stops it": [start, (50, .stopped, "a a", 0, .stopped), (200, .stopped, "a a", 0, .carryOn)],
            "it is stopped after a long pause": [
                start, (2, .paused, "a a", 2, .carryOn), (300, .stopped, "a a", 0, .stopped),
            ],
            "the remote plays it again": [
                start, (50, .stopped, "a a", 0, .stopped), (60, .playing, "a a", 0, .carryOn),
                (159, .stopped, "", 0, .ended),
            ],
            "it goes on without a gap": [start, (100, .playing, "b", 0, .movedOn), (101, .playing, "b", 1, .carryOn)],
            "another controller takes over": [start, (5, .playing, "theirs", 0, .takenOver)],
            "the old address lingers": [(0.1, .playing, "old", 70, .carryOn), start],
            "it reports where it was redirected": [
                (1, .playing, "cdn/a", 1, .carryOn), (99, .playing, "cdn/a", 99, .carryOn),
                (101, .playing, "cdn/b", 0, .movedOn),
                (102, .playing, "cdn/b", 1, .carryOn), (110, .playing, "theirs", 0, .takenOver),
            ],
            "it never starts": [
                (1, .stopped, "a a", 0, .carryOn), (13, .stopped, "a a", 0, .failed("It did not start to play.")),
            ],
            "it hangs": [start, (2, .playing, "a a", 2, .carryOn), (20, .playing, "a a", 2, .interrupted(at: 2))],
            "it never counts": [
                (0, .playing, "a a", 0, .carryOn), (60, .playing, "a a", 0, .carryOn), (100, .stopped, "", 0, .ended),
            ],
            "it tells no position": [(0, .playing, "", nil, .carryOn), (99, .stopped, "", nil, .ended)],
        ]
        for (story, steps) in stories {
            var watch = watch()
            follow(steps, with: &watch, story)
        }
    }

    @Test(arguments: [(30, TrackWatch.Verdict.interrupted(at: 20)), (105, .ended), (5_000, .stopped)])
    func afterARestartOfTheHub(second: Double, verdict: TrackWatch.Verdict) {
        var watch = watch()
        follow([(20, .playing, "a a", 20, .carryOn)], with: &watch)
        watch.noteAbsence()
        follow([(second, .stopped, "", 0, verdict)], with: &watch)
    }

    @Test(arguments: [(1.0, TrackWatch.Verdict.failed("It stopped as soon as it had started.")), (8, .stopped)])
    func aFilmThatStopsAtOnceHasFailed(second: Double, verdict: TrackWatch.Verdict) {
        var watch = watch(Self.cue("a", kind: .video))
        follow([(second, .playing, "a", second, .carryOn), (second + 1, .stopped, "a", 0, verdict)], with: &watch)
    }

    @Test func aSlideEndsThoughThePlayerKeepsItsOldAddress() {
        var watch = watch(Self.cue("a", duration: nil, kind: .image))
        follow([(2, .playing, "old", 0, .carryOn), (8, .playing, "old", 0, .ended)], with: &watch)
    }

    @Test func slidesAreTimedByTheHubAndCanBeHeld() {
        var watch = watch(Self.cue("a", duration: nil, kind: .image))
        follow([(0.2, .stopped, "", 0, .carryOn)], with: &watch)
        watch.hold(at: 5)
        follow([(50, .stopped, "", 0, .carryOn)], with: &watch)
        watch.hold(false, at: 50)
        follow([(52, .stopped, "", 0, .carryOn), (53, .stopped, "", 0, .ended)], with: &watch)
    }
}
