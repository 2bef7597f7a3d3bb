import HubCore
import MediaModel
import Testing

@testable import HubControl
@testable import RokuKit

@Suite struct RemoteTests {
    private static let apps = [
        ("tvinput.hdmi1", "HDMI 1"), ("tvinput.hdmi2", "Roku"), ("151908", "The Roku Channel"), ("7", "Canal+ Séries"),
        ("8", "discovery"), ("9", "discovery+"), ("10", "哔哩哔哩"),
    ].map { RemoteApp(id: $0, name: $1, isInput: false) }

    @Test(arguments: [
        ("151908", "151908"), ("roku", "tvinput.hdmi2"), ("hdmi 2", "tvinput.hdmi2"), ("HDMI1", "tvinput.hdmi1"),
        ("series", "7"), ("discovery", "8"), ("Discovery+", "9"), ("哔哩", "10"), ("disc", nil), ("+", nil), ("", nil),
    ])
    func choosesAnApp(name: String, id: String?) {
        #expect((try? Self.apps.app(named: name))?.id == id)
    }

    @Test func thePictureFollowsTheSlowestListenerWithoutFidgeting() {
        var sync = LipSync(offset: 30)
        let delays = [[100], [110], [110, 300], [], [90], [5000]].map { latencies in
            sync.follow(latencies: latencies)
            return sync.videoDelay
        }
        #expect(delays == [130, 130, 330, 330, 120, 2000])
        #expect(LipSync(offset: -1000).videoDelay == 0)
    }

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
