import HearthBase
import Hub
import HubCore
import HubTestSupport
import TestSupport
import Testing
import UPnPSimulator

@Suite(.sealedNetwork) struct SongcastTests {
    @Test func playersOfProductVersion1AreFoundAndGroupedThroughSenderAndReceiver() async throws {
        let lounge = try SimulatedSongcast(name: "Lounge", on: .sealed)
        let porch = try SimulatedSongcast(name: "Porch", on: .sealed)
        try await running({ try await race(lounge.run, porch.run) }) {
            try await withHub { hub in
                try await eventually("both are found") {
                    Set(hub.devices.all.filter(\.isOnline).map(\.name)).isSuperset(of: ["Lounge", "Porch"])
                }
                let rooms = hub.rooms
                #expect(names(in: try await rooms.join("porch", leader: "lounge")) == [["Lounge", "Porch"]])
                let sender: JSON = "ohz://239.255.255.250:51972/Lounge"
                #expect(porch.summary == ["sender": sender, "following": true, "volume": .number(10)])

                _ = try await hub.playback.volume("porch", level: 40, change: nil)
                _ = try await rooms.volume("porch", level: 50, change: nil)
                #expect(lounge.summary["volume"] == .number(20))
                #expect(porch.summary["volume"] == .number(30))

                #expect(names(in: try await rooms.leave("porch")) == [["Lounge"], ["Porch"]])
                #expect(porch.summary["sender"] == "")
                #expect(porch.summary["following"] == false)
            }
        }
    }

    private func names(in groups: [RoomGroup]) -> [[String]] { groups.map { $0.members.map(\.name) } }
}
