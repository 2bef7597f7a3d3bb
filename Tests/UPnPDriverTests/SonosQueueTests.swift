import HearthBase
import HearthNet
import Hub
import HubCore
import HubTestSupport
import TestSupport
import Testing
import UPnPSimulator

/// What a Sonos is given, and the queue that it keeps itself.
@Suite(.sealedNetwork) struct SonosQueueTests {
    let media: TestMedia
    let rig: SonosRig

    init() throws {
        media = try TestMedia()
        rig = try SonosRig()
    }

    @Test func itGetsExtensionsAndItsRadioForm() async throws {
        let studio = try await media.tone("Studio.flac", sampleRate: 96_000)
        try await media.serve(intercept: Self.answer) { site in
            try await running(rig.household.run) {
                try await withPlayer { player in
                    #expect(try await player.play(site + "/track").uri?.hasSuffix(".mp3") == true)
                    #expect(try await player.play(studio.path).uri?.hasSuffix(".wav") == true)
                    #expect(try await player.play(site + "/live").title == "FM")
                    let given = try rig.household.obey("state", SonosRig.room)["uri"]?.string
                    #expect(given == site.replacing("http:", with: "x-rincon-mp3radio:") + "/live")
                    #expect(try await player.queued() == ["Studio"])
                }
            }
        }
    }

    @Test func itPlaysOnWithoutTheHub() async throws {
        _ = try media.songs("One", "Two", seconds: 3)
        try await running(rig.household.run) {
            try await media.serve { site in
                try await withPlayer { try await $0.play(site + "/One.wav", site + "/Two.wav") }
                #expect(try rig.facts().played == ["One"])
                rig.advance(by: try #require(try rig.facts().length))
                try await eventually("the second track plays", reading: rig.facts) { $0.played == ["One", "Two"] }
            }
        }
    }

    @Test func itsQueueSkipsABadEntryAndGivesUpFilesThatOthersRemoved() async throws {
        let songs = try media.songs("One", "Three")
        let state = try TemporaryFolder()
        try await running(rig.household.run) {
            try await media.serve(intercept: Self.answer) { site in
                try await withPlayer(state: state) { player in
                    try await player.play(songs[0].path, site + "/Bad.wv", songs[1].path)
                    #expect(try await player.queued() == ["One", "Three"])
                }
            }
            var first = HTTPCall("GET", try #require(try rig.facts().url))
            first.sizeLimit = Limits.photoBytes
            try await withPlayer(isServing: false) { try await $0.edit(.clear) }
            try await withPlayer(state: state) { player in
                #expect(try await first.send().status == 200)
                try await player.play(songs[1].path)
                #expect(try await first.send().status == 404)
            }
        }
    }

    private func withPlayer(
        state: TemporaryFolder? = nil, isServing: Bool = true, _ body: (PlayerControls) async throws -> Void
    ) async throws {
        try await withHub(state: state, isServing: isServing) { hub in
            try await body(PlayerControls(hub.add(rig.location), of: hub))
        }
    }

    @Sendable private static func answer(_ request: HTTPRequest) -> HTTPResponse? {
        switch request.path {
        case "/track":
            return HTTPResponse(type: "audio/mpeg", bytes: EndlessSound.mp3.piece)
        case "/Bad.wv":
            return HTTPResponse(type: "audio/x-wavpack", bytes: [])
        case "/live":
            var response = EndlessSound.mp3.response
            response.headers["icy-name"] = "FM"
            return response
        default:
            return nil
        }
    }
}
