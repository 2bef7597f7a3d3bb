import HearthBase
import HubCore
import UPnPKit

/// A client of a service that sets the loudness: RenderingControl, or OpenHome's Volume.
protocol VolumeControlClient: Sendable {
    func read() async throws -> (level: Int?, isMuted: Bool?)
    func setVolume(_ percent: Int) async throws
    func changeVolume(by percent: Int) async throws
    func setMuted(_ isMuted: Bool) async throws
}

extension VolumeClient: VolumeControlClient {}
extension OpenHomeVolume: VolumeControlClient {}

/// A player whose volume is a service of its own, which one with a fixed level lacks.
protocol UPnPVolumeControl: VolumeControl {
    associatedtype Volume: VolumeControlClient
    var volume: Volume? { get }
}

extension UPnPVolumeControl {
    func advice(lacking feature: Feature) -> String? {
        feature == .volume ? "Its volume is fixed. Set it on the amplifier." : nil
    }

    private var service: Volume {
        get throws {
            guard let volume else {
                throw Failure.cannot(.volume, device: record.name, advice: advice(lacking: .volume))
            }
            return volume
        }
    }

    func loudness() async throws -> (level: Int?, isMuted: Bool?) { try await volume?.read() ?? (nil, nil) }
    func setVolume(_ level: Int) async throws { try await service.setVolume(level) }
    func changeVolume(by steps: Int) async throws { try await service.changeVolume(by: steps) }

    func setMuted(_ isMuted: Bool?) async throws {
        let wanted = if let isMuted { isMuted } else { try await loudness().isMuted != true }
        try await service.setMuted(wanted)
    }
}
