import Hub
import HubCore
import HubTestSupport
import TestSupport
import Testing

/// Of a device's players, the feature decides first and the rank second.
@Suite(.sealedNetwork) struct FacetChoiceTests {
    @Test(arguments: [Feature.photos, .video])
    func picturesGoToTheLesserFacetThatShowsThemAndSongsToTheBest(feature: Feature) async throws {
        let lantern = Lantern(.speaker, .screen)
        let speaker = lantern.parts[0].deck
        let screen = lantern.parts[1].deck
        let media = try TestMedia()
        let picture = feature == .photos ? try await media.photo() : try await media.film(hasSound: true)
        try await withHub(drivers: [LanternDriver.self]) { hub in
            let player = PlayerControls(try await hub.add(lantern.address), of: hub)
            try await player.play(media.song("One").path)
            #expect(speaker.facts.played == ["One"])

            #expect(try await player.play(picture.path).title == picture.title)
            try await eventually("the screen has fetched it") { screen.facts.fetched == picture.head }
            try await player.send(.stop)
            #expect(screen.facts.state == .stopped)

            #expect(try await player.play(media.song("Two").path).title == "Two")
            #expect(speaker.facts.played == ["One", "Two"])
            #expect(screen.facts.played == [picture.title])
        }
    }

    @Test func theFacetThatIsLeftIsStopped() async throws {
        let lantern = Lantern(.speaker, .screen)
        let media = try TestMedia()
        try await withHub(drivers: [LanternDriver.self]) { hub in
            let player = PlayerControls(try await hub.add(lantern.address), of: hub)
            try await player.play(media.song("One").path)
            try await player.play(media.film(hasSound: true).path)
            let duringFilm = lantern.parts.map(\.deck.facts.state)
            try await player.play(media.song("Two").path)
            #expect(duringFilm == [.stopped, .playing])
            #expect(lantern.parts.map(\.deck.facts.state) == [.playing, .stopped])
        }
    }
}
