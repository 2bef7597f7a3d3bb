import HubCore
import Testing

@testable import HubHome

@Suite struct CountdownTests {
    private func steps(_ looks: (time: Double, status: PlayerStatus?)..., breaks: [Double] = []) -> [Countdown.Step] {
        var countdown = Countdown(setAt: 0, deadline: nil)
        return looks.map { countdown.step(at: $0.time, status: $0.status, breaks: breaks) }
    }

    @Test(
        arguments: [
            (0, .wait(30)), (1760, .wait(10)), (1770, .fade(1)), (1785, .fade(0.5)), (1800, .sleep), (2400, .sleep),
            (2401, .lapse),
        ] as [(Double, Countdown.Step)])
    func halfAnHourFadesForItsLastThirtySeconds(now: Double, expected: Countdown.Step) {
        var countdown = Countdown(setAt: 0, deadline: 1800)
        #expect(countdown.step(at: now, status: nil) == expected)
    }

    @Test func aShortTimeFadesForHalfOfIt() {
        var countdown = Countdown(setAt: 100, deadline: 108)
        #expect([100, 104, 107].map { countdown.step(at: $0, status: nil) } == [.wait(4), .fade(1), .fade(0.25)])
    }

    @Test func aTrackFadesAndIsPausedJustBeforeItsEnd() {
        let looks = steps(
            (0, .init(.playing, at: 10, of: 100)), (84, .init(.playing, at: 94.5, of: 100)),
            (89, .init(.playing, at: 99, of: 100)))
        #expect(looks == [.wait(2), .fade(0.5), .sleep])
    }

    @Test(arguments: [PlayerStatus(.playing, at: 1, of: 200), .init(.buffering, at: 0), .init(.stopped)])
    func anEndThatFellBetweenTwoLooksCounts(after: PlayerStatus) {
        #expect(steps((0, .init(.playing, at: 97, of: 100)), (4, after)).last == .sleep)
    }

    @Test func aPauseOrAnEarlySkipPutsItOff() {
        let ending = PlayerStatus(.playing, at: 97, of: 100)
        #expect(steps((0, ending), (1, .init(.paused, at: 98, of: 100))).last == .wait(2))
        #expect(steps((0, .init(.playing, at: 50, of: 100)), (2, .init(.playing, at: 1, of: 200))).last == .wait(2))
    }

    @Test func aChapterEndsWhereTheNextBegins() {
        let looks = steps(
            (0, .init(.playing, at: 600, of: 9000)), (599, .init(.playing, at: 1199, of: 9000)), breaks: [0, 600, 1200])
        #expect(looks == [.wait(2), .sleep])
    }

    @Test func theEndAtWhichItFellAsleepLastNightDoesNotCountAgain() {
        let looks = steps(
            (0, .init(.paused, at: 599, of: 9000)), (2, .init(.playing, at: 599, of: 9000)),
            (4, .init(.playing, at: 601, of: 9000)), (602, .init(.playing, at: 1199, of: 9000)), breaks: [0, 600, 1200])
        #expect(looks == [.wait(2), .wait(2), .wait(2), .sleep])
    }

    @Test func itLapsesWhenThereIsNoEndToWaitFor() {
        #expect(
            steps((0, .init(.stopped)), (9, .init(.stopped)), (10, .init(.stopped))) == [.wait(2), .wait(2), .lapse])
        #expect(steps((0, .init(.playing, at: 3, kind: .radio))) == [.lapse])
        #expect(steps((0, nil), (12 * 3600, nil)) == [.wait(5), .lapse])
    }
}
