import HearthBase
import HearthNet
import Hub
import HubControl
import HubCore
import HubTestSupport
import MediaModel
import SendspinKit
import SendspinSimulator
import TestSupport
import Testing

/// A room fetches covers itself, so each must be at an address that another machine can reach.
@Suite(.sealedNetwork) struct CoverTests {
    @Test func aFilesIsOnTheMediaPort() async throws {
        let house = try House("Den")
        try await house.run { hub in
            _ = try await house.media.photo("cover.jpg")
            try await hub.room("den").play(house.media.song("One").path)
            let origin = try mediaOrigin(of: hub)
            try await eventually("the cover is shown", reading: { house.speakers[0].metadata?.artworkUrl }) {
                $0?.hasPrefix(origin + "/cover/") == true
            }
        }
    }

    @Test func aLiveStreamsFollowsItsTitles() async throws {
        let house = try House("Den")
        try await house.run { hub in
            hub.core.mediaPort.mount(MediaPort.livePrefix + "trial") { _ in EndlessSound.wav.response }
            var item = MediaItem(
                MediaRef(.live(id: "trial"), namedBy: .network), info: MediaInfo(kind: .radio, title: "Phone"),
                form: MediaItem.Form(url: MediaPort.livePrefix + "trial.wav", mimeType: "audio/wav"))
            let track = try await hub.playback.interrupt(hub.devices.resolve("den"), with: item)
            item.artwork = MediaPort.livePrefix + "trial.jpg"
            try await track.retitle(as: item)
            let wanted = try mediaOrigin(of: hub) + "/live/trial.jpg"
            try await eventually("the cover is shown", reading: { house.speakers[0].metadata?.artworkUrl }) {
                $0 == wanted
            }
        }
    }

    private func mediaOrigin(of hub: Hub) throws -> String {
        try hub.core.mediaPort.origin(for: NetworkInterface.sealed.address)
    }
}
