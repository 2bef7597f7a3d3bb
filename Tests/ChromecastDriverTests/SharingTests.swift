import ChromecastSimulator
import HearthBase
import HearthNet
import Hub
import HubControl
import HubCore
import HubTestSupport
import MediaModel
import SimulatorSupport
import TestSupport
import Testing

@testable import ChromecastKit

/// A receiver has other senders, and connections that end.
@Suite(.sealedNetwork) struct SharingTests {
    private func launch(_ app: String, on rig: ChromecastRig) async throws {
        let connection = try await CastConnection.open(to: rig.device.sighting.endpoint)
        async let _ = connection.run {}
        try await connection.ask(CastMessage.platform, .receiver, ["type": "LAUNCH", "appId": .string(app)]) {
            _, isReply, _ in isReply
        }
    }

    @Test func whatAnotherSenderStartsIsShownAndLeftToEnd() async throws {
        let rig = try ChromecastRig()
        try await rig.withHub { hub, player, media in
            try await player.play(media.songs("One", "Two", "Other").prefix(2).map(\.path))
            try await media.serve { site in
                var track = Track(url: site + "/Other.wav", title: "Theirs", mimeType: "audio/wav")
                track.duration = 100
                try await CastSender(at: rig.device.sighting.endpoint, tasks: hub.core.tasks).load(track, from: 0)
            }
            #expect(try await player.status("their track") { $0.title == "Theirs" }.queueIndex == nil)
            try await player.send(.pause)
            #expect(await rig.facts().state == .paused)
            try await player.send(.resume)
            await rig.advance(by: 100)
            try await player.status("its end") { $0.state == .stopped }
            #expect(await rig.facts().played == ["One", "Theirs"])
            #expect(try await player.queued() == ["One", "Two"])
        }
    }

    @Test(arguments: [("233637DE", "YouTube", PlaybackState.stopped), ("0F5096E8", "Chrome Mirroring", .playing)])
    func anotherAppKeepsItUntilTheUserPlays(id: String, name: String, state: PlaybackState) async throws {
        let rig = try ChromecastRig()
        try await rig.withHub { _, player, media in
            try await player.play(media.songs("One", "Two", seconds: 2).map(\.path))
            try await launch(id, on: rig)
            #expect(try await player.status(name) { $0.title == name }.state == state)
            #expect(await rig.device.appName == name)
            try await player.play(media.song("Three").path)
            #expect(try await rig.plays("Three").played == ["One", "Three"])
        }
    }

    @Test func aSlideShowThatIsStoppedAtTheDeviceStaysStopped() async throws {
        let rig = try ChromecastRig()
        try await rig.withHub { hub, player, media in
            try await player.play([media.photo("A.jpg").path, media.photo("B.jpg").path])
            try await CastSender(at: rig.device.sighting.endpoint, tasks: hub.core.tasks).stop()
            #expect(try await player.status("the stop") { $0.state == .stopped }.queueIndex == 0)
        }
    }

    @Test func theQueueGoesOnOverANewConnection() async throws {
        let rig = try ChromecastRig()
        try await rig.withHub { _, player, media in
            try await player.play(media.songs("One", "Two", "Three").map(\.path))
            for title in ["Two", "Three"] {
                try await eventually("it knows what follows") { await rig.facts().nextURL != nil }
                await rig.device.hangUp()
                await rig.advance(by: 100)
                try await rig.plays(title)
            }
        }
    }
}
