import HearthBase

/// An OpenHome player's Volume service, in percent of its maximum.
package struct OpenHomeVolume: Sendable {
    private let service: RemoteService

    init(_ service: RemoteService) { self.service = service }

    package func read() async throws -> (level: Int?, isMuted: Bool?) {
        let muted = try await unlessRefused { try await service.call(OpenHome.Volume.mute) }?.bool("Value")
        return (try await level().map(await scale().percent), muted)
    }

    package func setVolume(_ percent: Int) async throws {
        try await service.call(OpenHome.Volume.setVolume, scale().level(percent))
    }

    package func changeVolume(by percent: Int) async throws {
        guard let level = try await level() else { throw VolumeScale.unknownLevel }
        try await service.call(OpenHome.Volume.setVolume, scale().level(level, changedBy: percent))
    }

    package func setMuted(_ isMuted: Bool) async throws { try await service.call(OpenHome.Volume.setMute, isMuted) }

    private func level() async throws -> Int? {
        try await unlessRefused { try await service.call(OpenHome.Volume.volume) }?.int("Value", as: .volume)
    }

    private func scale() async throws -> VolumeScale {
        VolumeScale(
            maximum: try await unlessRefused { try await service.call(OpenHome.Volume.characteristics) }?.int(
                "VolumeMax"))
    }
}
