import HearthBase
import HearthNet
import HubCore

/// How an accessory is made, found and added.
extension SavedAccessory {
    private enum Category: Int { case television = 31, audioReceiver = 34 }

    init(_ device: Device, port: UInt16) {
        let features = device.summary.features
        let kind: Kind = device.summary.roles.contains(.remote) ? .remote : .room
        let category: Category = kind == .remote || features.contains(.video) ? .television : .audioReceiver
        self.init(
            id: [UInt8].random(count: 6).fingerprintText, device: device.id, kind: kind, category: category.rawValue,
            name: device.name, model: HomeName.cleaned(device.summary.model ?? "") ?? Product.name,
            secret: [UInt8].random(count: Ed25519Key.size).base64, code: Self.drawCode(),
            setupID: Self.base36(.random(in: 0..<36 * 36 * 36 * 36), digits: 4), port: port)
    }

    func key() throws -> Ed25519Key { try Ed25519Key(secret: [UInt8](base64: secret) ?? []) }

    var homeName: String { HomeName.cleaned(name) ?? Product.name }

    /// What its QR code holds.
    var setupURI: String {
        let overIP = 1 << 28
        let payload = category << 31 | overIP | (Int(code.filter(\.isNumber)) ?? 0)
        return "X-HM://" + Self.base36(payload, digits: 9) + setupID
    }

    func service(on port: UInt16, isPaired: Bool) -> MDNSService {
        let text = [
            "id": id, "md": model, "pv": "1.1", "ff": "0", "s#": "1", "sf": isPaired ? "0" : "1",
            "ci": String(category), "c#": String(configurationNumber),
            "sh": Digest.sha512((setupID + id).utf8).prefix(4).base64,
        ]
        return MDNSService(name: homeName, type: "_hap._tcp", port: port, text: text)
    }

    private static func drawCode() -> String {
        while true {
            let digits = (0..<8).map { _ in String(Int.random(in: 0...9)) }.joined()
            // iOS refuses these.
            guard Set(digits).count > 1, !["12345678", "87654321"].contains(digits) else { continue }
            return "\(digits.prefix(3))-\(digits.dropFirst(3).prefix(2))-\(digits.suffix(3))"
        }
    }

    private static func base36(_ number: Int, digits: Int) -> String {
        String((String(repeating: "0", count: digits) + String(number, radix: 36, uppercase: true)).suffix(digits))
    }
}
