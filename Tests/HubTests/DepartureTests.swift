import HearthBase
import HearthNet
import Hub
import HubControl
import HubCore
import HubTestSupport
import SimulatorSupport
import TestSupport
import Testing

@Suite(.sealedNetwork) struct DepartureTests {
    private func status(of url: String) async throws -> Int { try await HTTPCall("HEAD", url).send().status }

    @Test func aTabsFilesAreNotServedWhileItIsGoneAndItsQueueCanBeEnded() async throws {
        let media = try TestMedia()
        try await withHub(departureGrace: .milliseconds(50)) { hub throws in
            func withTab<Value>(_ body: (PlayerControls) async throws -> Value) async throws -> Value {
                try await running({ try await TabRig().run(beside: hub) }) {
                    let tab = try await firstFound("the tab is listed") { hub.devices.all.first { $0.name == "Phone" } }
                    let value = try await body(PlayerControls(tab, of: hub))
                    // Long enough for the hub to have seen it, as any real tab stays.
                    await nap(for: .milliseconds(500))
                    return value
                }
            }
            let url = try await withTab { try #require(await $0.play(media.song("Private").path).uri) }
            try await eventually("its file is withheld") { try await status(of: url) == 404 }
            try await withTab { player throws in
                #expect(try await player.queued() == ["Private"])
                #expect(try await status(of: url) == 200)
            }

            #expect(try await hub.playback.edit("phone", .clear, version: nil).queueLength == 0)
            try await withTab { player throws in
                #expect(try await player.queued() == [])
                #expect(try await status(of: url) == 404)
            }
        }
    }

    @Test func theQueueOfAPlayerThatDoesNotAnswerCanBeCleared() async throws {
        let lantern = Lantern(.speaker)
        let media = try TestMedia()
        try await withHub(drivers: [LanternDriver.self]) { hub throws in
            let player = PlayerControls(try await hub.add(lantern.address), of: hub)
            let url = try #require(await player.play(media.song("Private").path).uri)
            lantern.mood.set(.gone)
            try await player.edit(.clear)
            #expect(try await status(of: url) == 404)
            lantern.mood.set(.normal)
            #expect(try await player.queued() == [])
        }
    }
}
