import HearthBase
import HearthNet

/// An AirPlay device, as it announces itself.
package struct AirPlayReceiver: Equatable, Sendable {
    /// Why nothing can be sent to it.
    package enum Obstacle: String, Sendable {
        case airPlay2, pin, encryption

        package var sentence: String {
            switch self {
            case .airPlay2: "It needs AirPlay 2, which \(Product.name) does not send."
            case .pin: "It asks for a code on its screen, which needs AirPlay 2. Let everyone on the network use it."
            case .encryption: "It takes only encrypted AirPlay, which \(Product.name) does not send."
            }
        }
    }

    /// What a sender must know of it.
    package struct Habits: Equatable, Sendable {
        package var needsAuthSetup = false
        package var showsTitles = true
        package var showsCovers = false

        package init() {}
    }

    private static let airPlay2Bit: UInt64 = 1 << 48
    private static let pinFlags: UInt64 = 0x8 | 0x200

    /// Twelve hex digits, in capitals.
    package let id: String
    package let name: String
    package let model: String?
    package let endpoint: Endpoint
    package let obstacle: Obstacle?
    package let habits: Habits

    /// Nil for a hub's room, for one without an id, and for the general announcement of one that takes AirPlay 1.
    package init?(_ sighting: MDNSSighting) {
        let text = sighting.service.text
        func list(_ key: String) -> [Substring]? { text[key]?.split(separator: ",") }
        let isForSound = sighting.service.type == AirPlay.soundService
        let parts = isForSound ? sighting.service.name.split(once: "@") : nil
        let given = parts.map { String($0.before) } ?? text["deviceid"]
        guard text[AirPlay.hubRoomKey] == nil, let id = given?.uppercased().filter(\.isHexDigit).prefix(12).nonEmpty
        else { return nil }
        self.id = id
        name = (parts.map { String($0.after) } ?? sighting.service.name).line() ?? "AirPlay speaker"
        model = (text["am"] ?? text["model"])?.line()
        endpoint = sighting.endpoint

        // An AirPort Express that has learnt AirPlay 2 still takes the older one.
        let isAirPort = model?.hasPrefix("AirPort") == true
        let flags = Self.bits(text["sf"] ?? text["flags"])
        let needsAirPlay2 = Self.bits(text["ft"] ?? text["features"]) & Self.airPlay2Bit != 0 && !isAirPort
        guard isForSound || needsAirPlay2 else { return nil }
        let takesClearSound = list("et")?.contains { $0 == "0" || $0 == "4" } ?? true
        obstacle = needsAirPlay2 ? .airPlay2 : flags & Self.pinFlags != 0 ? .pin : takesClearSound ? nil : .encryption

        var habits = Habits()
        habits.needsAuthSetup = list("et")?.contains("4") == true
        habits.showsTitles = list("md")?.contains("0") == true
        habits.showsCovers = list("md")?.contains("1") == true
        self.habits = habits
    }

    /// Reads `0xLOW` or `0xLOW,0xHIGH`.
    private static func bits(_ text: String?) -> UInt64 {
        let halves = (text ?? "").split(separator: ",").prefix(2).map {
            UInt64($0.trimmed.lowercased().trimmingPrefix("0x"), radix: 16) ?? 0
        }
        return halves.reversed().reduce(0) { $0 << 32 | $1 }
    }
}
