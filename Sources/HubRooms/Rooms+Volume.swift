import HearthBase
import HubControl
import HubCore

extension Rooms {
    /// Sets or changes the level of a room's whole group, keeping the rooms' differences, and returns the level.
    package func volume(_ wanted: String?, level: Int?, change: Int?) async throws -> Int? {
        try await devices.using(wanted, as: .player) { device in
            // Any of a group's rooms may be named, so they take turns by the group.
            let own = await attempt("Asking \(device.name)") { try await device.offering(.group)?.membership().group }
            let group = device.standIn?.leaderID ?? own
            return try await services.playback.volumeTurns.withLock(on: "group \(group ?? device.id)") {
                try await volume(of: device, level: level, change: change)
            }
        }
    }

    private func volume(of device: Device, level: Int?, change: Int?) async throws -> Int? {
        func target(from now: Int) -> Int? {
            (level ?? change.map { now.asVolume + $0 })?.asVolume
        }
        if device.standIn == nil, let control = device.offering(.groupVolume) {
            let now = try await control.groupVolume()
            guard let target = target(from: now) else { return now }
            try await control.setGroupVolume(target)
            return await settled(control.groupVolume) { $0 != now || target == now } ?? target
        }
        var members: [(id: String, control: any VolumeControl, level: Int)] = []
        for id in await ids(around: device.id) {
            guard let control = devices[id]?.offering(.volume) else { continue }
            do {
                if let level = try await control.loudness().level { members.append((id, control, level)) }
            } catch let failure as Failure where failure.isAboutConnection && id != device.id {
                Log.detail("A room is left out of its group's volume: \(failure)")
            }
        }
        guard !members.isEmpty else { return nil }
        let now = members.map(\.level).reduce(0, +) / members.count
        guard let target = target(from: now) else { return now }
        for member in members { try await step(member.control, of: member.id, by: target == 0 ? -100 : target - now) }
        return target
    }

    /// Takes its turn with the room's own volume commands, and waits until the room reports the new level.
    private func step(_ control: any VolumeControl, of id: String, by change: Int) async throws {
        try await services.playback.volumeTurns.withLock(on: id) {
            guard let former = try await control.loudness().level else { return }
            let level = (former + change).asVolume
            try await control.setVolume(level)
            _ = await settled(control.loudness) { $0.level != former || level == former }
        }
    }
}
