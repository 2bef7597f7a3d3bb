import HubCore
import Testing

@testable import HubHome

@Suite struct WakeWatchTests {
    private func verdicts(_ looks: (seconds: Double, status: PlayerStatus)...) -> [WakeWatch.Verdict] {
        var watch = WakeWatch(from: PlayerStatus(.buffering))
        return looks.map { watch.observe($0.status, after: $0.seconds) }
    }

    @Test func twoMinutesOfSoundAreEnough() {
        let seen = verdicts(
            (1, .init(.playing, at: 1)), (119, .init(.playing, at: 119)), (120, .init(.playing, at: 120)))
        #expect(seen == [.keepWatching, .keepWatching, .done])
    }

    @Test(arguments: [PlayerStatus(.paused, at: 3), .init(.playing, at: 0, queue: "2"), .init(.stopped, queue: "2")])
    func whoeverPausesItOrChangesTheQueueIsAwake(status: PlayerStatus) {
        #expect(verdicts((3, status)) == [.done])
    }

    @Test func itFailsIfItNeverStartsOrThePlayerComplains() {
        #expect(
            verdicts((15, .init(.buffering)), (16, .init(.buffering))) == [
                .keepWatching, .failed("It did not start to play."),
            ])
        #expect(verdicts((2, .init(.stopped, problem: "No stream."))) == [.failed("No stream.")])
    }

    @Test func aStopOrAStandstillIsOnlySuspect() {
        let playing = PlayerStatus(.playing, at: 4)
        #expect(verdicts((4, playing), (5, .init(.stopped))).last == .suspect)
        #expect(
            verdicts((4, playing), (19, playing), (20, playing), (21, playing)) == [
                .keepWatching, .keepWatching, .suspect, .keepWatching,
            ])
    }

    @Test func aPlayerThatTellsNoPositionIsBelieved() {
        #expect(verdicts((1, .init(.playing)), (60, .init(.playing))) == [.keepWatching, .keepWatching])
    }
}
