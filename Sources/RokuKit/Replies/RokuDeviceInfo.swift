import HearthNet

/// Whether the screen is lit.
package enum PowerMode: Equatable, Sendable {
    case on
    /// `Ready`, `DisplayOff`, `Headless` and every value not yet seen.
    case standby

    /// Queries spell it `PowerOn`, and notifications `power-on`.
    init(_ text: String?) {
        self = text?.lowercased().filter(\.isLetter) == "poweron" ? .on : .standby
    }
}

/// What a device says about itself. Any fact may be missing.
public struct RokuDeviceInfo: Equatable, Sendable {
    /// The owner's name for it, or else the maker's.
    public let name: String
    /// The identity that outlives a change of address.
    public let serialNumber: String?
    /// The maker's name for this kind of device.
    public let model: String?
    /// The version of Roku OS.
    public let softwareVersion: String?
    /// False for a stick or a box.
    public let isTV: Bool
    package let udn: String?
    package let power: PowerMode
    /// The card in use comes first.
    package let macAddresses: [MACAddress]
    /// The owner's choice under "Control by mobile apps": `enabled`, `limited`, `disabled` or `permissive`.
    package let controlMode: String?
    /// Whether it is a model that decodes HEVC and VP9. It does not say so outright.
    package let is4K: Bool
    package let canFindRemote: Bool
    /// Whether the model has private listening, and whether that is not blocked just now either.
    package let hasListening: Bool
    package let supportsListening: Bool

    private static let namesOf4K = ["4k", "ultra", "premiere", "stick+", "stick plus", "streambar", "roku 4"]

    package init(parsing body: [UInt8]) throws {
        let info = try XMLElement.reply(body, root: "device-info")
        let names = ["user-device-name", "friendly-device-name", "default-device-name", "model-name"]
        name = names.lazy.compactMap(info.text(of:)).first ?? "Roku"
        serialNumber = info.text(of: "serial-number")
        model = info.text(of: "model-name")
        softwareVersion = info.text(of: "software-version")
        isTV = info.flag("is-tv") ?? false
        udn = info.text(of: "udn")
        // Systems from before there were Roku TVs have no standby, and leave the mode out.
        power = info.text(of: "power-mode").map(PowerMode.init) ?? .on
        let cards = ["wifi-mac", "ethernet-mac"].compactMap { info.text(of: $0).flatMap(MACAddress.init) }
        macAddresses = info.text(of: "network-type") == "ethernet" ? cards.reversed() : cards
        controlMode = info.text(of: "ecp-setting-mode")?.lowercased()
        let modelNames = "\(model ?? "") \(info.text(of: "friendly-model-name") ?? "")".lowercased()
        let menuLines = info.text(of: "ui-resolution").flatMap { Int($0.prefix(while: \.isNumber)) } ?? 0
        // The menus of a 4K TV are drawn at 1080p, and those of an HD one at 720p.
        is4K = Self.namesOf4K.contains { modelNames.contains($0) } || menuLines >= (isTV ? 1080 : 2160)
        canFindRemote = info.flag("supports-find-remote") == true && info.flag("find-remote-is-possible") != false
        hasListening = info.flag("supports-private-listening") == true
        supportsListening = hasListening && info.flag("private-listening-blocked") != true
    }

    var isControlDisabled: Bool { controlMode == "disabled" }

    /// False when the version is not known.
    package func isOlder(than version: [Int]) -> Bool {
        let own = (softwareVersion ?? "").split(separator: ".").compactMap { Int($0) }
        return !own.isEmpty && own.lexicographicallyPrecedes(version)
    }
}
