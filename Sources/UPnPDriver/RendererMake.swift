import MediaModel
import UPnPKit

/// What a make of renderer needs beyond the standard, and does not say itself.
struct RendererMake: Sendable {
    /// Changes the profile that follows from its sink list.
    var adjust: @Sendable (inout PlayerProfile) -> Void = { _ in }
    /// Whether an empty next URI may be sent. An empty URI wedges LG's sets.
    var withdrawsNext = true
    /// Whether it is taken to do everything, without being asked. Asking our own player would start GStreamer.
    var isComplete = false

    /// By a word of the manufacturer's or model's name, in lower case. The first match counts.
    private static let table: KeyValuePairs<String, RendererMake> = [
        "samsung": RendererMake(adjust: PlayerProfile.samsung),
        "lg": RendererMake(adjust: PlayerProfile.lg, withdrawsNext: false),
        "sony": RendererMake(adjust: PlayerProfile.sony),
        "panasonic": RendererMake(adjust: PlayerProfile.panasonic),
        "hearthcast": RendererMake(adjust: PlayerProfile.hearthcast, isComplete: true),
        "kodi": RendererMake(adjust: PlayerProfile.kodi),
        "linn": RendererMake(adjust: PlayerProfile.linn),
        "upmpdcli": RendererMake(adjust: PlayerProfile.upmpdcli),
        "gmediarender": RendererMake(adjust: PlayerProfile.gmediarender),
        "rygel": RendererMake(adjust: PlayerProfile.software),
    ]

    static func of(_ device: DeviceDescription) -> RendererMake {
        named("\(device.manufacturer ?? "") \(device.model ?? "")")
    }

    static func named(_ name: String) -> RendererMake {
        let words = name.lowercased().split { !$0.isLetter }
        return table.first { words.contains($0.key[...]) }?.value ?? RendererMake()
    }

    func profile(accepting sink: [ProtocolInfo]) -> PlayerProfile {
        var profile = PlayerProfile(sink: sink)
        adjust(&profile)
        return profile
    }
}
