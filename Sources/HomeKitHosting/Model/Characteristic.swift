import HearthBase

/// One value of an accessory.
struct Characteristic {
    enum Format {
        case bool, string, tlv8
        case uint8(ClosedRange<Int>)
        case uint32
    }

    /// What a write to it does.
    enum Effect {
        case identify, key, volumeStep, name, displayOrder
        case set(Aspect)
        case inputName(identifier: Int), inputConfigured(identifier: Int), inputHidden(identifier: Int)
    }

    let iid: Int
    /// The short form of its UUID.
    let type: String
    let format: Format
    /// Nil if it cannot be read.
    var value: JSON?
    /// Nil if it cannot be written.
    var effect: Effect?
    var hasEvents = false

    /// One that changes only with the layout.
    init(_ iid: Int, _ type: String, _ format: Format, fixed value: JSON) {
        self.iid = iid
        self.type = type
        self.format = format
        self.value = value
    }

    init(_ iid: Int, _ type: String, _ format: Format, value: JSON? = nil, writes effect: Effect? = nil) {
        self.iid = iid
        self.type = type
        self.format = format
        self.value = value
        self.effect = effect
        hasEvents = value != nil
    }

    var permissions: JSON {
        let all: [(isGranted: Bool, name: JSON)] = [(value != nil, "pr"), (effect != nil, "pw"), (hasEvents, "ev")]
        return .array(all.filter(\.isGranted).map(\.name))
    }

    /// Its format and its range.
    var details: [String: JSON] {
        switch format {
        case .bool: ["format": "bool"]
        case .string: ["format": "string"]
        case .tlv8: ["format": "tlv8"]
        case .uint8(let range): Self.details(of: "uint8", in: range)
        case .uint32: Self.details(of: "uint32", in: Self.uint32)
        }
    }

    private static let uint32 = 0...Int(UInt32.max)

    private static func details(of format: JSON, in range: ClosedRange<Int>) -> [String: JSON] {
        ["format": format, "minValue": JSON(range.lowerBound), "maxValue": JSON(range.upperBound), "minStep": JSON(1)]
    }

    /// A written number, if it is one that the format allows.
    func number(in written: JSON) throws(Outcome) -> Int {
        let range: ClosedRange<Int>? =
            switch format {
            case .bool: 0...1
            case .uint8(let range): range
            case .uint32: Self.uint32
            case .string, .tlv8: nil
            }
        guard let number = written.integer, range?.contains(number) == true else { throw .badValue }
        return number
    }

    /// As `/accessories` gives it.
    var json: JSON {
        var members = details.merging(["iid": JSON(iid), "type": .string(type), "perms": permissions]) { $1 }
        members["value"] = value
        return .object(members)
    }
}
