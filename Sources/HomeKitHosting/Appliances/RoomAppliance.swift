import HearthBase
import Hub
import HubControl
import HubCore
import HubHome
import MediaModel

/// A player. It is on while it plays, and the favourites are its inputs.
struct RoomAppliance: Appliance {
    /// Of 100.
    private static let volumeStep = 3

    let hub: Hub
    let device: String
    let firstInput = ApplianceInput(key: "", name: "Queue")
    let inputSwitchesOn = true

    func follow(_ report: @escaping @Sendable (ApplianceNews) async -> Void) async throws {
        let favourites = hub.household.jukebox.favourites
        @Sendable func reportInputs() async throws {
            // The oldest first, as they will be once more have been added.
            let picks = try favourites.all(for: .network).reversed()
            await report(.inputs(picks.compactMap { pick in pick.id.map { .init(key: String($0), name: pick.title) } }))
        }
        try await race(
            { for await _ in favourites.changes() { try await reportInputs() } },
            { for await _ in try hub.playback.stations.changes() { try await reportInputs() } },
            {
                try await hub.devices.whilePresent(device) { room in
                    try await hub.playback.follow(room.id) { status in
                        await report(
                            .state(
                                ApplianceState(
                                    isOn: status.state.isMoving, volume: status.volume, isMuted: status.muted)))
                    }
                } otherwise: {
                    await report(.state(ApplianceState(isOn: false)))
                }
            })
    }

    func carryOut(_ order: Order) async throws {
        let playback = hub.playback
        switch order {
        case .power(on: true), .input(firstInput.key):
            if try await !playback.status(device).state.isMoving { _ = try await playback.send(.resume, to: device) }
        case .power(on: false): _ = try await playback.silence(device)
        case .input(let favourite):
            _ = try await hub.household.jukebox.play(
                .favourite(favourite), on: device, options: PlayOptions(), for: .network)
        case .volume(let level): _ = try await playback.volume(device, level: level, change: nil)
        case .mute(let isMuted): _ = try await playback.mute(device, isMuted)
        case .step(up: true), .press(.up): _ = try await playback.volume(device, level: nil, change: Self.volumeStep)
        case .step(up: false), .press(.down):
            _ = try await playback.volume(device, level: nil, change: -Self.volumeStep)
        case .press(.playPause), .press(.select):
            try await carryOut(.power(on: !playback.status(device).state.isMoving))
        case .press(.right), .press(.next), .press(.forward): _ = try await playback.send(.next, to: device)
        case .press(.left), .press(.previous), .press(.rewind): _ = try await playback.send(.previous, to: device)
        case .press(.back), .press(.exit), .press(.info): break
        }
    }
}
