import MediaModel
import Testing

@testable import RokuDriver
@testable import RokuKit

@Suite struct RokuPlayingTests {
    @Test func aCastIsBufferingUntilItStartsAndOnlyItsOwnEndMovesTheQueue() throws {
        func state(app: String, _ player: String) throws -> RokuState {
            var state = RokuState()
            state.screen = try ActiveApp(parsing: Array(#"<active-app><app id="\#(app)">App</app></active-app>"#.utf8))
            state.player = try MediaPlayer(parsing: Array("<player \(player)/>".utf8))
            return state
        }
        let now = ContinuousClock.now
        var playing = RokuPlaying(cast: (Track(url: "http://hub/1"), "782875"), startingSince: now)
        #expect(playing.report(try state(app: "12", "state='play'"), at: now).state == .buffering)
        #expect(playing.report(try state(app: "782875", "state='play'"), at: now).track?.url == "http://hub/1")
        let ended = playing.report(try state(app: "782875", "state='close'"), at: now)
        #expect(ended.state == .stopped && ended.reachedEnd == nil)
        let left = playing.report(try state(app: "12", "state='close'"), at: now)
        #expect(left.reachedEnd == false && left.track?.url == "")
        #expect(playing.report(try state(app: "782875", "state='stop' error='true'"), at: now).problem != nil)
    }
}
