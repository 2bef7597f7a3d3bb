import HearthBase
import Hub
import HubControl
import HubCore
import HubTestSupport
import SimulatorSupport
import TestSupport
import Testing
import UPnPSimulator

/// Commands that come while others, or another controller, have the player.
@Suite(.sealedNetwork) struct OvertakingTests {
    let media: TestMedia

    init() throws { media = try TestMedia() }

    private func using(_ rig: some PlayerRig, _ body: (Hub, PlayerControls) async throws -> Void) async throws {
        try await withHub { hub in
            try await running({ try await rig.run(beside: hub) }) {
                try await body(hub, PlayerControls(hub.add(rig.addresses[0]), of: hub))
            }
        }
    }

    @Test func stepsOfVolumeAddUpAndTogglesCancelOut() async throws {
        let rig = try TVRig()
        try await using(rig) { hub, player throws in
            rig.enter(.slow)
            await Array(0..<14).concurrentForEach(width: 14) { number in
                await #expect(throws: Never.self) {
                    number < 10
                        ? try await hub.playback.volume(player.id, level: nil, change: 2)
                        : try await hub.playback.mute(player.id, nil)
                }
            }
            #expect((rig.facts().volume, rig.facts().isMuted) == (40, false))
        }
    }

    @Test func stepsOfAGroupsVolumeAddUp() async throws {
        let rig = try SonosRig()
        try await using(rig) { hub, player throws in
            rig.enter(.slow)
            await Array(0..<10).concurrentForEach(width: 10) { _ in
                await #expect(throws: Never.self) {
                    try await hub.rooms.volume(player.id, level: nil, change: 2)
                }
            }
            #expect(try rig.facts().volume == 40)
        }
    }

    @Test func relativeSeeksAddUp() async throws {
        let rig = try TVRig()
        try await using(rig) { hub, player throws in
            try await player.play(media.song("1").path)
            await Array(0..<5).concurrentForEach(width: 5) { _ in
                await #expect(throws: Never.self) { try await hub.playback.seek(player.id, position: nil, offset: 10) }
            }
            #expect(rig.facts().position == 50)
        }
    }

    @Test(arguments: [([0, 1], "3"), ([1, 2], "4"), ([1, 2, 3], "1"), ([0, 2], "2")])
    func aQueueEditedWhileAnotherControllerPlaysResumes(removed: [Int], resumed: String) async throws {
        let rig = try TVRig(habits: ["ignores-next"])
        try await using(rig) { _, player throws in
            try await player.play(media.songs("1", "2", "3", "4").map(\.path))
            try await player.send(.next)
            try await withHub(isServing: false) { other in
                let theirs = PlayerControls(try await other.add(rig.tv.location), of: other)
                try await theirs.play(media.song("Theirs").path)
                try await player.status("their track") { $0.title == "Theirs" }
                try await player.edit(.remove(removed))
                #expect((rig.facts().title, rig.facts().state) == ("Theirs", .playing))
                try await theirs.send(.stop)
            }
            #expect(try await player.send(.resume).title == resumed)
        }
    }
}
