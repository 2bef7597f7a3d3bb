import HearthBase

/// An accessory's services at one moment. Controllers' scenes refer to its instance ids, so none may ever change.
struct Layout {
    private struct Service {
        let iid: Int
        let type: String
        var characteristics: [Characteristic]
        /// Only the primary service has any.
        var linked: [Int] = []

        var json: JSON {
            [
                "iid": JSON(iid), "type": .string(type), "primary": .bool(!linked.isEmpty),
                "linked": .array(linked.map { JSON($0) }), "characteristics": .array(characteristics.map(\.json)),
            ]
        }
    }

    /// That of the one accessory behind each port.
    static let accessoryID = 1

    let characteristics: [Int: Characteristic]
    private let services: [Service]

    init(_ saved: SavedAccessory, values: [Aspect: Int]) {
        let speaker = Self.speaker(of: saved, values: values)
        let present = saved.presentInputs
        let inputs = zip(present, HomeName.distinct(present.map(\.name))).map(Self.service)
        var television = Self.television(of: saved, values: values)
        television.linked = ([speaker] + inputs).map(\.iid)
        let version = Service(iid: 8, type: "A2", characteristics: [Characteristic(9, "37", .string, fixed: "1.1.0")])
        services = [Self.information(of: saved), version, television, speaker] + inputs
        characteristics = Dictionary(services.flatMap(\.characteristics).map { ($0.iid, $0) }) { $1 }
    }

    /// The answer to `/accessories`.
    var json: JSON { ["accessories": [["aid": JSON(Self.accessoryID), "services": .array(services.map(\.json))]]] }

    /// Of all that no event would tell of.
    func digest() throws -> String {
        var lasting = services
        for service in lasting.indices {
            for index in lasting[service].characteristics.indices
            where lasting[service].characteristics[index].hasEvents {
                lasting[service].characteristics[index].value = .null
            }
        }
        return Digest.sha256(try JSON.encode(lasting.map(\.json))).prefix(8).hex
    }

    private static func information(of saved: SavedAccessory) -> Service {
        Service(
            iid: 1, type: "3E",
            characteristics: [
                Characteristic(2, "14", .bool, writes: .identify),
                Characteristic(3, "20", .string, fixed: .string(Product.name)),  // Manufacturer
                Characteristic(4, "21", .string, fixed: .string(saved.model)),
                Characteristic(5, "23", .string, fixed: .string(saved.homeName)),
                Characteristic(6, "30", .string, fixed: .string(saved.id)),  // Serial number
                Characteristic(7, "52", .string, fixed: .string(Product.version)),
            ])
    }

    private static func television(of saved: SavedAccessory, values: [Aspect: Int]) -> Service {
        let input = values[.input] ?? saved.presentInputs.first?.identifier ?? 0
        let name = saved.configuredName ?? saved.homeName
        return Service(
            iid: 10, type: "D8",
            characteristics: [
                Characteristic(11, "B0", .uint8(0...1), value: JSON(values[.power] ?? 0), writes: .set(.power)),
                Characteristic(12, "E7", .uint32, value: JSON(input), writes: .set(.input)),
                Characteristic(13, "E3", .string, value: .string(name), writes: .name),
                Characteristic(14, "E8", .uint8(0...1), value: JSON(1)),  // It can be found while it sleeps.
                Characteristic(15, "E1", .uint8(0...16), writes: .key),
                Characteristic(
                    16, "136", .tlv8, value: .string(DisplayOrder.text(of: saved.inputOrder)), writes: .displayOrder),
            ])
    }

    /// A remote's volume moves in steps, and a room's has a level too.
    private static func speaker(of saved: SavedAccessory, values: [Aspect: Int]) -> Service {
        let hasLevel = saved.kind == .room
        let level = JSON(min(max(values[.volume] ?? 0, 0), 100))
        return Service(
            iid: 20, type: "113",
            characteristics: [
                Characteristic(21, "11A", .bool, value: .bool(values[.mute] == 1), writes: .set(.mute)),
                Characteristic(22, "E9", .uint8(0...3), value: JSON(hasLevel ? 3 : 1)),
                Characteristic(23, "EA", .uint8(0...1), writes: .volumeStep),
            ] + (hasLevel ? [Characteristic(24, "119", .uint8(0...100), value: level, writes: .set(.volume))] : []))
    }

    private static func service(for input: SavedInput, named name: String) -> Service {
        let identifier = input.identifier
        let iid = 100 + 10 * identifier
        let (hdmi, application) = (3, 10)
        let hidden = JSON(input.isHidden ? 1 : 0)
        return Service(
            iid: iid, type: "D9",
            characteristics: [
                Characteristic(iid + 1, "E6", .uint32, fixed: JSON(identifier)),
                Characteristic(iid + 2, "23", .string, fixed: .string(name)),
                Characteristic(
                    iid + 3, "E3", .string, value: .string(input.configuredName ?? name),
                    writes: .inputName(identifier: identifier)),
                Characteristic(iid + 4, "DB", .uint8(0...10), value: JSON(input.isSocket ? hdmi : application)),
                Characteristic(
                    iid + 5, "D6", .uint8(0...1), value: JSON(input.isConfigured ? 1 : 0),
                    writes: .inputConfigured(identifier: identifier)),
                Characteristic(iid + 6, "135", .uint8(0...1), value: hidden),
                Characteristic(
                    iid + 7, "134", .uint8(0...1), value: hidden, writes: .inputHidden(identifier: identifier)),
            ])
    }
}

/// The order of the inputs: an item for each identifier, with empty ones between.
enum DisplayOrder {
    private static let identifierType: UInt8 = 1

    static func text(of identifiers: [Int]) -> String {
        let items = identifiers.map {
            [TLV.Item(type: identifierType, value: UInt32(clamping: $0).bigEndianBytes.reversed())]
        }
        return TLV(items: Array(items.joined(separator: [TLV.Item(type: 0, value: [])]))).bytes.base64
    }

    static func identifiers(in written: JSON) throws(Outcome) -> [Int] {
        // The controller is told no more than that it is a bad value.
        guard let bytes = written.string.flatMap({ [UInt8](base64: $0) }), let order = try? TLV(parsing: bytes) else {
            throw .badValue
        }
        var seen: Set<Int> = []
        return order.items.filter { $0.type == identifierType }
            .compactMap { $0.value.number(at: 0, size: min($0.value.count, 4), bigEndian: false) }
            .filter { seen.insert($0).inserted }
    }
}
