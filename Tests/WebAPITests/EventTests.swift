import HearthBase
import HubCore
import MediaModel
import Testing

@testable import WebAPI

@Suite struct EventTests {
    @Test(
        arguments: [
            (HubEvent.deviceRemoved(id: "a"), "device-removed", #"{"id":"a"}"#),
            (.queueChanged(device: "a"), "queue", #"{"device":"a"}"#),
            (.groups([]), "rooms", "[]"),
            (.roomMoved(device: "a"), "rooms", #"{"device":"a"}"#),
            (
                .stations([Station(id: 1, name: "Jazz", url: "http://a/")]), "stations",
                #"[{"id":1,"name":"Jazz","url":"http://a/"}]"#
            ),
            (
                .screenFailed(device: "a", code: "123456", Failure(.forbidden, "No.")), "screen",
                #"{"code":"123456","error":{"kind":"forbidden","message":"No."},"id":"a"}"#
            ),
            (.screenViewersChanged(device: "a"), "screen-viewers", #"{"device":"a"}"#),
            (.scan(ScanStatus(isScanning: true)), "scan", #"{"done":0,"found":0,"isScanning":true}"#),
            (.ownLibraryChanged(updateID: 7), "library", #"{"updateID":7}"#),
            (.playlistsChanged(updateID: 7), "playlists", #"{"updateID":7}"#),
            (.libraryChanged(device: "a"), "library-changed", #"{"device":"a"}"#),
            (.tokensChanged, "tokens", "{}"), (.progressChanged, "progress", "{}"),
            (.favouritesChanged, "favourites", "{}"), (.historyChanged, "history", "{}"),
            (.sleepTimersChanged, "sleep-timers", "{}"), (.alarmsChanged, "alarms", "{}"),
            (.receiversChanged, "airplay", "{}"), (.accessoriesChanged, "homekit", "{}"),
        ] as [(HubEvent, String, String)])
    func anEventHasItsNameAndJSON(event: HubEvent, name: String, json: String) throws {
        let wire = try Events.wireForm(of: event)
        #expect(wire.name == name && String(decoding: wire.json, as: UTF8.self) == json)
    }

    @Test func openAPIListsEachWithItsSchema() throws {
        let route = try OpenAPI.document(for: API.all)["paths"]?["/api/v1/events"]?["get"]
        let events = route?["responses"]?["200"]?["content"]?["text/event-stream"]?["x-events"]
        guard case .object(let listed) = events else { throw Failure(.notFound, "OpenAPI lists no events.") }
        #expect(
            listed.keys.sorted() == [
                "airplay", "alarms", "device", "device-removed", "favourites", "heartbeat", "history", "homekit",
                "library",
                "library-changed", "listening", "playback", "playlists", "progress", "queue", "remote", "rooms", "scan",
                "screen", "screen-viewers", "sleep-timers", "stations", "tokens",
            ])
        #expect(listed["playback"]?["properties"]?["status"]?["properties"]?["canSeek"] == ["type": "boolean"])
        #expect(listed["rooms"]?["oneOf"] != nil)
    }
}
