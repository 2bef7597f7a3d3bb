import Hub
import HubControl
import HubCore
import HubHome
import MediaModel
import Testing

/// Playing one thing.
extension PlayerTrial {
    func checkFile() async throws {
        let song = try media.song("Tom & Jerry #1")
        try await player.play(song.path)
        let status = try await playing(song)
        let facts = try await rig.facts()
        #expect(facts.title == song.title)
        #expect(facts.artist == TestMedia.artist)
        #expect(facts.played == [song.title])
        if !rig.takesSamples { #expect(status.uri == facts.url) }
        #expect(status.artist == TestMedia.artist)
        #expect(status.kind == .audio)
        #expect(status.duration == 100)
    }

    func checkAddress() async throws {
        let file = try media.song("One")
        try await media.serve { site in
            var track = Track(url: site + "/One.wav?a=1&b=2", title: "Zéro <live>")
            track.artist = "Ånna & Co"
            try await player.play(entries: [LocalEntry(saved: track)])
            let status = try await playing(
                TestMedia.File(title: "Zéro <live>", path: file.path, head: file.head, level: file.level))
            let facts = try await rig.facts()
            #expect(facts.url == (rig.takesSamples ? nil : track.url))
            #expect(facts.title == track.title)
            #expect(facts.artist == track.artist)
            #expect(status.uri == track.url)
            #expect(status.artist == track.artist)
        }
    }

    /// Each command is sent twice, since many players have one key for both pause and play.
    func checkTransport() async throws {
        let songs = try await start("One")
        try await rig.advance(by: 7)
        try await player.status("7 s") { $0.position == 7 }
        for _ in 1...2 {
            try await player.send(.pause)
            try await reach(.paused)
        }
        try await rig.advance(by: 5)
        for _ in 1...2 {
            try await player.send(.resume)
            try await reach(.playing)
        }
        #expect(try await rig.facts().position == 7)
        for _ in 1...2 {
            try await player.send(.stop)
            try await reach(.stopped)
        }
        try await player.send(.resume)
        try await playing(songs[0])
        #expect(try await rig.facts().position == 0)
    }

    /// What a sleep timer and `pause --all` do. It must never start a player that has one key for pause and play.
    func checkSilence() async throws {
        #expect(try await hub.playback.silence(device.id).state == .stopped)
        try await start("One")
        #expect(await hub.household.pauseAll().paused.map(\.device) == [device.id])
        try await reach(.paused)
        _ = try await hub.playback.silence(device.id)
        #expect(await hub.household.pauseAll().paused == [])
        #expect(try await rig.facts().state == .paused)

        try await media.serve(intercept: { [sound = rig.stationSound] _ in sound.response }) { site in
            _ = try await hub.playback.play(.stream(name: "FM", url: site, logo: nil), on: device.id, options: .init())
            try await reach(.playing)
            _ = try await hub.playback.silence(device.id)
            try await facts("is silent") { $0.state == .paused || $0.state == .stopped }
        }
    }

    func checkSeek() async throws {
        try await start("One")
        #expect(try await player.status().canSeek == has(.seek))
        let playback = hub.playback
        guard has(.seek) else {
            return try await expectCannot(.seek) { _ = try await playback.seek(device.id, position: 40, offset: nil) }
        }
        _ = try await playback.seek(device.id, position: 40, offset: nil)
        try await facts("plays at 40 s") { $0.position == 40 && $0.state == .playing }
        try await player.status("40 s") { $0.position == 40 }
        _ = try await playback.seek(device.id, position: nil, offset: -30)
        try await facts("plays at 10 s") { $0.position == 10 && $0.state == .playing }
        try await player.status("10 s") { $0.position == 10 }
    }

    func checkPhotos() async throws {
        let photo = try await media.photo()
        try await start("One")
        guard has(.photos) else { return try await expectCannot(.photos) { try await player.play(photo.path) } }
        try await player.play(photo.path)
        try await facts("has fetched the photo") {
            rig.showsPhotosAsVideo ? $0.state == .playing && $0.title == photo.title : $0.fetched == photo.head
        }
        let status = try await player.status()
        #expect(status.kind == .image)
        #expect(status.title == photo.title)
        #expect(status.duration == nil)
    }

    /// A player without a screen is given a film's sound, so only a silent film is refused.
    func checkVideo() async throws {
        if !has(.video) {
            let silent = try await media.film(hasSound: false)
            try await start("One")
            try await expectUnsupported { try await player.play(silent.path) }
        }
        let film = try await media.film(hasSound: true)
        try await player.play(film.path)
        try await facts("plays the film") {
            $0.state == .playing && $0.title == film.title && (!$0.fetched.isEmpty || $0.heard != nil)
        }
        let status = try await player.status("the film") { $0.state == .playing && $0.title == film.title }
        #expect(status.kind == (has(.video) ? .video : .audio))
    }
}
