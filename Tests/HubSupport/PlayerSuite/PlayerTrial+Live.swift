import HearthBase
import HubControl
import HubCore
import MediaModel
import Testing

/// A live stream, which interrupts the queue and leaves it for afterwards.
extension PlayerTrial {
    func checkLive() async throws {
        let songs = try await start("One", "Two", "Three")
        try await player.send(.next)
        try await playing(songs[1])
        let item = offerStream(titled: "Lounge TV")
        guard has(.live) else {
            return try await expectCannot(.live) { _ = try await hub.playback.interrupt(device, with: item) }
        }

        let track = try await hub.playback.interrupt(device, with: item)
        let facts = try await facts("plays the stream") { facts in
            let hasIt =
                rig.takesSamples
                ? facts.heard == 0 && facts.title != "Two" : EndlessSound.allCases.contains { $0.head == facts.fetched }
            return facts.state == .playing && hasIt
        }
        #expect(facts.title == "Lounge TV")
        try await rig.advance(by: 3)
        try await eventually("the stream has played for 3 s", reading: track.report) { report in
            report?.state == .playing && report?.position == 3
        }
        #expect(try await player.queued() == ["One", "Two", "Three"])

        try await track.stop()
        try await reach(.stopped)
        try await player.send(.resume)
        #expect(try await playing(songs[1]).queueIndex == 1)
        #expect(try await rig.facts().played == ["One", "Two", "Lounge TV", "Two"])

        // The stream's owner may not stop what has taken its place.
        #expect(try await track.report() == nil)
        try await track.stop()
        #expect(try await rig.facts().state == .playing)
    }

    /// Serves sound on the media port in the forms that listening offers.
    private func offerStream(titled title: String) -> MediaItem {
        let id = "trial"
        hub.core.mediaPort.mount(MediaPort.livePrefix + id) { request in
            EndlessSound(rawValue: request.path.fileExtension)?.response ?? .notFound
        }
        let forms = EndlessSound.allCases.map { sound in
            var form = MediaItem.Form(url: "\(MediaPort.livePrefix)\(id).\(sound)", mimeType: sound.mimeType)
            form.describe(.live)
            return form
        }
        var item = MediaItem(
            MediaRef(.live(id: id), namedBy: .network), info: MediaInfo(kind: .radio, title: title), form: forms[0])
        item.alternatives = Array(forms.dropFirst())
        return item
    }
}
