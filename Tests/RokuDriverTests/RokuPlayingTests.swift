import MediaModel
import Testing

@testable import RokuDriver
@testable import RokuKit

@Suite struct RokuPlayingTests {
    private let now = ContinuousClock.now

    private func state(app: String = "782875", _ player: String, at seconds: Int? = nil) throws -> RokuState {
        let times = seconds.map { "<position>\($0 * 1000) ms</position><duration>100000 ms</duration>" } ?? ""
        var state = RokuState()
        state.screen = try ActiveApp(parsing: Array(#"<active-app><app id="\#(app)">App</app></active-app>"#.utf8))
        state.player = try MediaPlayer(parsing: Array("<player \(player)>\(times)</player>".utf8))
        return state
    }

    private func started() -> RokuPlaying {
        var playing = RokuPlaying()
        playing.begin(Track(url: "http://hub/1"), in: "782875", at: now)
        return playing
    }

    @Test func aCastIsBufferingUntilItStartsAndOnlyItsOwnEndMovesTheQueue() throws {
        var playing = started()
        #expect(playing.report(try state(app: "12", "state='play'"), at: now).state == .buffering)
        #expect(playing.report(try state("state='play'"), at: now).track?.url == "http://hub/1")
        let ended = playing.report(try state("state='close'"), at: now)
        #expect(ended.state == .stopped && ended.reachedEnd == nil)
        let left = playing.report(try state(app: "12", "state='close'"), at: now)
        #expect(left.reachedEnd == false && left.track?.url == "")
        #expect(playing.report(try state("state='stop' error='true'"), at: now).problem != nil)
    }

    @Test(arguments: [(98, "http://hub/2"), (50, "http://hub/1")])
    func aStepBackIsTheNextTrackOnlyAtTheEnd(from seconds: Int, url: String) throws {
        var playing = started()
        playing.next = Track(url: "http://hub/2")
        _ = playing.report(try state("state='play'", at: seconds), at: now)
        #expect(playing.report(try state("state='play'", at: 1), at: now + .seconds(2)).track?.url == url)
    }

    @Test func whatARunningAppStillTellsOfTheFormerTrackIsPassedOver() throws {
        var playing = started()
        _ = playing.report(try state("state='play'", at: 50), at: now)
        playing.begin(Track(url: "http://hub/2"), in: "782875", at: now)
        #expect(playing.report(try state("state='play'", at: 50), at: now).state == .buffering)
        #expect(playing.report(try state("state='play'", at: 0), at: now).state == .playing)
    }

    @Test func aFormerTrackThatHadJustBegunIsKnownByItsLength() throws {
        var playing = started()
        _ = playing.report(try state("state='play'", at: 1), at: now)
        var other = Track(url: "http://hub/2")
        other.duration = 200
        playing.begin(other, in: "782875", at: now)
        #expect(playing.report(try state("state='play'", at: 1), at: now).state == .buffering)
    }

    @Test func aRefusedQueryIsUnknown() {
        var playing = RokuPlaying()
        var state = RokuState()
        state.power = .on
        #expect(playing.report(state, at: now).state == .unknown)
    }
}
