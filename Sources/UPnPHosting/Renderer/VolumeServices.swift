import HubLocal
import UPnPKit

struct RenderingControlService: RendererService {
    private static let onlyPreset = "FactoryDefaults"

    func variables(of state: PlayerState) -> [String: any UPnPValue] {
        let loudness = state.settings.loudness
        return ["Volume": loudness.volume, "Mute": loudness.isMuted, "PresetNameList": Self.onlyPreset]
    }

    func perform(
        _ action: RenderingControl, _ call: ActionCall, on renderer: isolated Renderer
    ) throws -> [any UPnPValue]? {
        guard call.int("InstanceID") == 0 else { throw UPnPFault(702, "Invalid InstanceID") }
        renderer.changeLoudness { loudness in
            switch action {
            case .setVolume: loudness.set(volume: call.int("DesiredVolume"))
            case .setMute: loudness.isMuted = call.bool("DesiredMute")
            // The volume stays: the factory's is full, and nobody expects that of a reset.
            case .selectPreset:
                loudness.isMuted = false
                loudness.balance = 0
            case .getVolume, .getMute, .listPresets: break
            }
        }
        return nil
    }
}

/// OpenHome's Volume. The player is stereo, so it has a balance but no fade.
struct VolumeService: RendererService {
    func variables(of state: PlayerState) -> [String: any UPnPValue] {
        let loudness = state.settings.loudness
        return [
            "Volume": loudness.volume, "Mute": loudness.isMuted, "VolumeLimit": loudness.limit,
            "VolumeMax": VolumeSettings.maximum, "VolumeUnity": VolumeSettings.maximum,
            "VolumeSteps": VolumeSettings.maximum,
            "VolumeMilliDbPerStep": Int(VolumeSettings.decibelsPerStep * 1024),
            "Balance": loudness.balance, "BalanceMax": VolumeSettings.widestBalance, "Fade": 0, "FadeMax": 0,
        ]
    }

    func perform(
        _ action: OpenHome.Volume, _ call: ActionCall, on renderer: isolated Renderer
    ) throws -> [any UPnPValue]? {
        try renderer.changeLoudness { loudness in
            switch action {
            case .setVolume: try loudness.setAndUnmute(call.int("Value"))
            case .volumeInc: try loudness.setAndUnmute(min(loudness.volume + 1, VolumeSettings.maximum))
            case .volumeDec: try loudness.setAndUnmute(loudness.volume - 1)
            case .setMute: loudness.isMuted = call.bool("Value")
            case .setBalance: try loudness.set(balance: call.int("Value"))
            case .balanceInc: try loudness.set(balance: loudness.balance + 1)
            case .balanceDec: try loudness.set(balance: loudness.balance - 1)
            case .setFade where call.int("Value") == 0: break
            case .setFade, .fadeInc, .fadeDec: throw UPnPFault(813, "A stereo player has no fade")
            case .characteristics, .volume, .volumeLimit, .mute, .balance, .fade: break
            }
        }
        return nil
    }
}

extension VolumeSettings {
    /// As Linn's players do: too much is held to the limit, and is an error only when there is nowhere higher to go.
    fileprivate mutating func setAndUnmute(_ wanted: Int) throws {
        guard wanted <= Self.maximum || volume < limit else { throw UPnPFault(811, "The volume ends at \(limit)") }
        set(volume: wanted)
        isMuted = false
    }

    fileprivate mutating func set(balance wanted: Int) throws {
        guard abs(wanted) <= Self.widestBalance else {
            throw UPnPFault(812, "The balance ends at \(Self.widestBalance)")
        }
        balance = wanted
    }
}
