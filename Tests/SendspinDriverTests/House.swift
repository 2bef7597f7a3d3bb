import HearthBase
import Hub
import HubControl
import HubCore
import HubRooms
import HubTestSupport
import MediaModel
import SendspinSimulator
import TestSupport
import Testing

/// Simulated speakers, songs for them, and a clock that stands still.
struct House {
    let clock = StillClock()
    let speakers: [SimulatedSpeaker]
    let media: TestMedia
    let state: TemporaryFolder

    init(_ names: String..., adjust: (inout SimulatedSpeaker.Options) -> Void = { _ in }) throws {
        speakers = try names.map { [clock] in try .make($0, clock: clock, adjust: adjust) }
        media = try TestMedia()
        state = try TemporaryFolder()
    }

    /// Runs `body` while the speakers are on. No rule of theirs may be broken meanwhile.
    func live(_ body: () async throws -> Void) async throws {
        let serve: @Sendable () async throws -> Void = { [speakers] in
            try await withThrowingDiscardingTaskGroup { group in
                for speaker in speakers { group.addTask { try await speaker.run() } }
            }
        }
        try await running(serve, during: body)
        #expect(speakers.flatMap(\.faults) == [])
    }

    /// Runs a hub that knows the speakers. Each has the state that the last one left.
    func withHub(_ body: (Hub) async throws -> Void) async throws {
        try await HubTestSupport.withHub(state: state, soundClock: clock) { hub in
            for speaker in speakers { try await hub.add(speaker.location) }
            try await body(hub)
        }
    }

    func run(_ body: (Hub) async throws -> Void) async throws { try await live { try await withHub(body) } }

    func hear(_ song: TestMedia.File, on speakers: SimulatedSpeaker...) async throws {
        for speaker in speakers {
            try await eventually("\(song.title) is heard", reading: { speaker.facts }) {
                $0.state == .playing && $0.heard == song.level && $0.title == song.title
            }
        }
    }
}

extension Hub {
    func room(_ name: String) async throws -> PlayerControls {
        PlayerControls(try await devices.resolve(name), of: self)
    }

    func groupNames() async -> [[String]] { await rooms.groups().map { $0.members.map(\.name) } }

    func problem(of name: String) async -> String? {
        await rooms.groups().flatMap(\.members).first { $0.name == name }?.problem
    }
}
