import HearthBase
import MediaModel
import Testing

@testable import ChromecastKit

@Suite struct ReceiverStateTests {
    private func state(after statuses: String...) throws -> ReceiverState {
        var state = ReceiverState()
        let app = #"{"type":"RECEIVER_STATUS","status":{"applications":[{"appId":"CC1AD845","sessionId":"s"}]}}"#
        state.take(try JSON.decode(from: app.utf8), in: .receiver, from: "receiver-0")
        for status in statuses {
            state.take(
                try JSON.decode(from: #"{"type":"MEDIA_STATUS","status":[\#(status)]}"#.utf8), in: .media, from: "s")
        }
        return state
    }

    private let playing = """
        {"mediaSessionId":1,"playerState":"PLAYING","currentTime":3,"currentItemId":1,"media":{"contentId":"a","duration":null},
         "items":[{"itemId":1},{"itemId":2,"media":{"contentId":"b"}}]}
        """

    @Test func whatAStatusLeavesOutIsKeptWithinItsSession() throws {
        let paused = try state(after: playing, #"{"mediaSessionId":1,"playerState":"PAUSED","currentTime":1e99}"#).media
        #expect((paused?.state, paused?.track?.url, paused?.position, paused?.otherItemIDs) == (.paused, "a", nil, [2]))
        #expect(try state(after: playing, #"{"mediaSessionId":2,"playerState":"PLAYING"}"#).media?.track == nil)
    }

    @Test func theIdlenessBetweenTwoItemsIsNoEnd() throws {
        let between = """
            {"mediaSessionId":1,"playerState":"IDLE","idleReason":"FINISHED","loadingItemId":2,"media":{"contentId":"a"}}
            """
        let media = try state(after: playing, between).media
        #expect((media?.state, media?.track?.url) == (.buffering, "b"))
    }

    @Test func theReasonForAnEndOutlastsTheSession() throws {
        let finished = #"{"mediaSessionId":1,"playerState":"IDLE","idleReason":"FINISHED"}"#
        #expect(try state(after: playing, finished, "").media?.state == .over(.finished))
        #expect(try state(after: playing, "").media?.state == .over(nil))
    }

    @Test func theBackdropIsNoApp() throws {
        var state = try state(after: playing)
        let status: JSON = [
            "applications": [["appId": "E8C28D3C", "sessionId": "t"]],
            "volume": ["level": .number(0.29999998), "controlType": "fixed"],
        ]
        state.take(["type": "RECEIVER_STATUS", "status": status], in: .receiver, from: "receiver-0")
        #expect((state.app, state.media, state.volume, state.hasFixedVolume) == (nil, nil, 30, true))
    }
}
