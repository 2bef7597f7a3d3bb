import HearthBase
import Hub
import HubControl
import HubCore
import HubTestSupport
import MediaModel
import SendspinSimulator
import SimulatorSupport
import TestSupport
import Testing
import UPnPSimulator

@testable import HubRooms

/// Sonos rooms among others. Their time runs, since the hub must see their positions tick.
@Suite(.sealedNetwork) struct MixedGroupTests {
    private let sonos: SimulatedSonos
    private let speaker: SimulatedSpeaker
    private let media: TestMedia

    init() throws {
        sonos = try SimulatedSonos(rooms: ["Den=127.0.0.2", "Hall=127.0.0.3"])
        speaker = try .make("Loft", clock: MonotonicClock()) { $0.leadTime = 200 }
        media = try TestMedia()
    }

    private func withRooms(isServing: Bool = true, _ body: (Hub) async throws -> Void) async throws {
        try await running({ [sonos, speaker] in try await race(sonos.run, speaker.run) }) {
            try await withHub(isServing: isServing) { hub in
                for host in [2, 3] { try await hub.add("http://127.0.0.\(host):1400/xml/device_description.xml") }
                try await hub.add(speaker.location)
                try await body(hub)
            }
        }
    }

    private func described(_ groups: [RoomGroup]) -> [String] {
        groups.map { "\($0.family): " + $0.members.map { "\($0.name) \($0.sync)" }.joined(separator: ", ") }
    }

    private func waitForStream(in room: String) async throws {
        try await eventually("\(room) plays the group's stream", reading: { try sonos.facts(of: room) }) {
            $0.state == .playing && $0.url?.contains(MediaPort.livePrefix) == true
        }
    }

    @Test func aSonosGivesItsQueueToTheGroupAndGetsItBackWhenAloneAndStopped() async throws {
        try await withRooms { hub in
            let songs = try media.songs("One", "Two", "Three")
            let den = try await hub.room("den")
            try await den.play(songs[0].path, songs[1].path)
            try await den.send(.next)
            #expect(
                try await described(hub.rooms.join("loft", leader: "den")) == [
                    "hub: Den near, Loft exact", "sonos: Hall near",
                ])
            try await waitForStream(in: "Den")
            try await eventually("Loft hears it") { speaker.facts.heard == songs[1].level }
            try await hub.room("loft").play(songs[2].path, when: .last)

            _ = try await hub.rooms.leave("loft")
            await #expect(throws: Failure.self) { try await den.play("http://127.0.0.1:9/absent.mp3") }
            #expect(try await den.status().title == "Two")
            #expect(try sonos.facts(of: "Den").state == .playing)
            try await den.send(.stop)
            try await eventually("its own queue has them", reading: { try sonos.facts(of: "Den") }) {
                $0.queue == ["One", "Two", "Three"] && hub.devices[den.id]?.standIn == nil
            }
            try await den.send(.resume)
            try await eventually("it goes on by itself", reading: { try sonos.facts(of: "Den") }) {
                $0.state == .playing && $0.fetched == songs[1].head
            }
        }
    }

    @Test func aRoomThatInheritsTheGroupsQueueGetsItsOwnBackByUndo() async throws {
        try await withRooms { hub in
            let songs = try media.songs("Mine", "Ours")
            let den = try await hub.room("den")
            try await den.play(songs[0].path)
            try await hub.room("loft").play(songs[1].path)
            _ = try await hub.rooms.join("den", leader: "loft")
            _ = try await hub.rooms.leave("loft")
            try await den.send(.stop)
            try await eventually("it is by itself again") { try sonos.facts(of: "Den").queue == ["Ours"] }
            try await eventually("that can be undone") { try await den.status().undo != nil }
            _ = try await hub.playback.undo("den")
            #expect(try sonos.facts(of: "Den").queue == ["Mine"])
        }
    }

    @Test func sonosRoomsInAMixedGroupStayGroupedByTheirOwnMeans() async throws {
        try await withRooms { hub in
            let songs = try media.songs("One", "Two")
            #expect(try await described(hub.rooms.join("hall", leader: "den")) == ["sonos: Den exact, Hall exact"])
            _ = try await hub.rooms.leave("hall")
            _ = try await hub.rooms.join("den", leader: "loft")
            #expect(
                try await described(hub.rooms.join("hall", leader: "loft")) == ["hub: Loft exact, Den near, Hall near"])
            #expect(await hub.rooms.ownGroups().map(\.members.count) == [2])

            try await hub.room("hall").play(songs.map(\.path))
            try await waitForStream(in: "Den")
            try await eventually("Loft hears it") { speaker.facts.heard == songs[0].level }
            #expect(try await described(hub.rooms.leave("den")) == ["sonos: Den near", "hub: Loft exact, Hall near"])
            try await waitForStream(in: "Hall")
            #expect(try sonos.facts(of: "Den").state == .stopped)
        }
    }

    @Test func withNoHubRunningOnlyRoomsOfOneMakeAreGrouped() async throws {
        try await withRooms(isServing: false) { hub in
            let failure = await #expect(throws: Failure.self) { try await hub.rooms.join("loft", leader: "den") }
            #expect(failure?.hint == "Start `hearthcast serve`, and try again.")
            let groups = try await hub.rooms.join("hall", leader: "den")
            #expect(described(groups) == ["sonos: Den exact, Hall exact"])
        }
    }
}
