import HearthBase
import Hub
import HubControl
import HubCore
import HubHome
import HubRooms
import HubTestSupport
import MediaModel
import SendspinKit
import SendspinSimulator
import TestSupport
import Testing

@Suite(.sealedNetwork) struct GroupTests {
    @Test func aGroupHasOneQueueWhicheverRoomIsNamedAndEachRoomItsOwnVolume() async throws {
        let house = try House("Den", "Hall")
        let (den, hall) = (house.speakers[0], house.speakers[1])
        try await house.run { hub in
            let songs = try house.media.songs("One", "Two")
            let joined = try await hub.rooms.join("hall", leader: "den")
            #expect(joined.map { $0.members.map { "\($0.name) \($0.sync)" } } == [["Den exact", "Hall exact"]])
            let status = try await hub.room("hall").play(songs.map(\.path))
            #expect(status.deviceName == "Hall")
            try await house.hear(songs[0], on: den, hall)
            #expect(den.recording.packets.first == hall.recording.packets.first)
            #expect(try await hub.room("den").queued() == ["One", "Two"])

            try await hub.room("den").send(.next)
            try await house.hear(songs[1], on: den, hall)
            _ = try await hub.playback.volume("hall", level: 45, change: nil)
            #expect(try await hub.rooms.volume("den", level: nil, change: 10) == 45)
            #expect(try await [hub.room("den").status().volume, hub.room("hall").status().volume] == [35, 55])

            #expect(await hub.household.pauseAll().problems == [])
            try await eventually("both are silent") { [den, hall].allSatisfy { $0.facts.state == .paused } }
            let failure = await #expect(throws: Failure.self) { try await hub.playback.move(from: "den", to: "hall") }
            #expect(failure?.message.contains("playing there already") == true)
        }
    }

    @Test func roomsComeAndGoUnheardAndTheLeaderLeavesItsQueueBehind() async throws {
        let house = try House("Den", "Hall", "Loft")
        let (den, hall, loft) = (house.speakers[0], house.speakers[1], house.speakers[2])
        try await house.run { hub in
            let songs = try house.media.songs("One", "Two", "Hall's", "Loft's")
            try await hub.room("hall").play(songs[2].path)
            try await hub.room("loft").play(songs[3].path)
            try await hub.room("den").play(songs[0].path, songs[1].path)
            try await house.hear(songs[0], on: den)
            try await house.clock.play(for: 5, on: [den])

            for room in ["hall", "loft"] { _ = try await hub.rooms.join(room, leader: "den") }
            try await house.hear(songs[0], on: hall, loft)
            _ = try await hub.rooms.leave("loft")
            try await eventually("Loft is silent") { loft.recording.format == nil }
            #expect(den.recording.breaks == 1)
            try await hub.room("loft").send(.resume)
            try await house.hear(songs[3], on: loft)

            let breaks = hall.recording.breaks
            #expect(try await hub.rooms.leave("den").isEmpty)
            try await eventually("Den is silent") { den.recording.format == nil }
            #expect(try await hub.room("den").queued() == [])
            #expect(try await hub.room("hall").queued() == ["One", "Two"])
            try await house.clock.play(for: 96, on: [hall], isFollowed: true)
            try await house.hear(songs[1], on: hall)
            #expect(hall.recording.breaks == breaks)

            _ = try await hub.playback.undo("hall")
            #expect(try await hub.room("hall").queued() == ["Hall's"])
        }
    }

    @Test func aRoomThatDropsOutRejoinsButOneThatAnotherLeaderTookWaitsToBeAsked() async throws {
        let house = try House("Den", "Hall")
        let (den, hall) = (house.speakers[0], house.speakers[1])
        try await house.run { hub in
            let songs = try house.media.songs("One", "Two")
            _ = try await hub.rooms.join("den", leader: "hall")
            try await hub.room("den").play(songs.map(\.path))
            try await house.hear(songs[0], on: den, hall)

            hall.mood.set(.gone)
            try await eventually("its loss is shown") { await hub.problem(of: "Hall") != nil }
            try await house.clock.play(for: 101, on: [den], isFollowed: true)
            try await house.hear(songs[1], on: den)
            hall.mood.set(.normal)
            try await house.hear(songs[1], on: hall)
            try await eventually("its problem is over", reading: { await hub.problem(of: "Hall") }) { $0 == nil }
            #expect(den.recording.breaks == 1)

            await hall.hangUp(.anotherLeader)
            try await eventually("that is shown") { await hub.problem(of: "Hall") == "It is following another leader." }
            try await eventually("it has hung up") { !hall.isConnected }
            try await house.clock.play(for: 1, on: [den])
            #expect(hall.recording.format == nil)
            try await hub.room("den").send(.previous)
            try await house.hear(songs[0], on: den, hall)

            try await hall.leave()
            try await eventually("it has left") { await hub.groupNames() == [] }
            #expect(try await hub.room("den").status().state == .playing)
        }
    }

    @Test func aGroupWithItsSidesDelaysAndPlayingOutlivesTheHub() async throws {
        let house = try House("Shelf", "Window")
        let (shelf, window) = (house.speakers[0], house.speakers[1])
        let song = try house.media.song("One")
        try await house.live {
            try await house.withHub { hub in
                _ = try await hub.rooms.pair(left: "shelf", right: "window")
                _ = try await hub.rooms.trim("window", delay: 120, side: nil)
                try await hub.room("shelf").play(song.path)
                try await house.hear(song, on: shelf)
                await #expect(throws: Failure.self) { try await hub.rooms.trim("window", delay: 2001, side: nil) }
            }
            try await eventually("they are silent") { [shelf, window].allSatisfy { $0.recording.format == nil } }
            try await house.withHub { hub in
                let members = await hub.rooms.groups().flatMap(\.members)
                #expect(members.map { "\($0.name) \($0.side) \($0.delay)" } == ["Shelf left 0", "Window right 120"])
                try await house.hear(song, on: shelf)
                try await eventually("the other has its sound") { !window.recording.packets.isEmpty }
                #expect(window.recording.packets[0].time - shelf.recording.packets[0].time == 120_000)

                try await hub.forget(hub.devices.resolve("shelf"))
                #expect(await hub.groupNames() == [])
                #expect(try await hub.room("window").queued() == ["One"])
            }
        }
    }

    @Test func aSpeakersButtonsActOnItsGroup() async throws {
        let house = try House("Den", "Hall")
        let (den, hall) = (house.speakers[0], house.speakers[1])
        try await house.run { hub in
            let songs = try house.media.songs("One", "Two")
            _ = try await hub.rooms.join("hall", leader: "den")
            try await hub.room("den").play(songs.map(\.path))
            try await house.hear(songs[0], on: den, hall)

            try await hall.press(.init(.next))
            try await house.hear(songs[1], on: den, hall)
            var seek = ClientCommand.Controller(.seek)
            seek.positionMs = 30_000
            var volume = ClientCommand.Controller(.volume)
            volume.volume = 60
            for button in [seek, volume, .init(.repeatAll), .init(.pause)] { try await hall.press(button) }
            try await eventually("Den shows it all", reading: { (den.facts, den.controller) }) { facts, controller in
                (facts.state, facts.position, facts.volume) == (.paused, 30, 60) && controller?.repeat == "all"
                    && controller?.volume == 60
            }
        }
    }

    @Test func aFileOfAnAbsurdRateIsConvertedAndNotResampledInOnePiece() async throws {
        let house = try House("Den")
        try await house.run { hub in
            let wave = WaveHeader.bytes(sampleRate: 4, channels: 1, length: 8044) + [UInt8](repeating: 0, count: 8000)
            let den = try await hub.room("den")
            try await den.play(house.media.folder.write("Slow.wav", wave))
            try await den.status("it converted") { $0.state == .playing && $0.delivery?.method == .convert }
        }
    }

    @Test func aSpeakerWithLittleRoomIsNeverSentMoreThanItHolds() async throws {
        let house = try House("Den") { $0.capacity = 8000 }
        let den = house.speakers[0]
        try await house.run { hub in
            let song = try house.media.song("One")
            try await hub.room("den").play(song.path)
            for _ in 1...10 {
                try await eventually("it is supplied") { (den.recording.end ?? 0) >= house.clock.now + 400_000 }
                house.clock.advance(by: 300_000)
            }
            #expect(den.recording.breaks == 1)
        }
    }
}
