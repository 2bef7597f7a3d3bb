import MediaModel
import UPnPKit

/// What a make of renderer needs beyond the standard, and does not say itself.
struct RendererQuirks: Sendable {
    var refusedCodecs: Set<String> = []
    /// Whether an empty next URI may be sent. An empty URI wedges LG's sets.
    var withdrawsNext = true
    var fetchesHTTPS = false
    /// Whether it is taken to do everything, without being asked. Asking our own player would start GStreamer.
    var isComplete = false

    /// By a word of the manufacturer's or model's name, in lower case. The first match counts.
    private static let table: KeyValuePairs<String, RendererQuirks> = [
        "samsung": RendererQuirks(refusedCodecs: ["dts", "truehd"]),
        "lg": RendererQuirks(refusedCodecs: ["dts", "truehd"], withdrawsNext: false),
        "hearthcast": RendererQuirks(fetchesHTTPS: true, isComplete: true),
        "kodi": RendererQuirks(fetchesHTTPS: true),
        "upmpdcli": RendererQuirks(fetchesHTTPS: true),
        "linn": RendererQuirks(fetchesHTTPS: true),
    ]

    static func of(_ device: DeviceDescription) -> RendererQuirks {
        let words = "\(device.manufacturer ?? "") \(device.model ?? "")".lowercased().split { !$0.isLetter }
        return table.first { words.contains($0.key[...]) }?.value ?? RendererQuirks()
    }

    func formats(accepting sink: [ProtocolInfo]) -> PlayerFormats {
        var formats = PlayerFormats(sink: sink, fetchesHTTPS: fetchesHTTPS)
        formats.refusedCodecs = refusedCodecs
        return formats
    }
}
