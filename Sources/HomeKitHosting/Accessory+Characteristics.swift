import HearthBase

extension Accessory {
    /// More than the largest layout has.
    private static let mostItems = 1_024

    private typealias Item = (members: [String: JSON], outcome: Outcome)

    func read(_ query: [String: String], on number: Int) throws -> Reply {
        let names = query["id"]?.split(separator: ",") ?? []
        let ids = names.compactMap { name -> (aid: Int, iid: Int)? in
            guard let (aid, iid) = name.split(once: "."), let aid = Int(aid), let iid = Int(iid) else { return nil }
            return (aid, iid)
        }
        guard ids.count == names.count, (1...Self.mostItems).contains(ids.count) else {
            return try Reply(.badRequest, .badValue)
        }
        let items = ids.map { aid, iid in
            item(aid: aid, iid: iid) { characteristic throws(Outcome) in
                guard let value = characteristic.value else { throw .writeOnly }
                var members = query["meta"] == "1" ? characteristic.details : [:]
                members["value"] = value
                if query["perms"] == "1" { members["perms"] = characteristic.permissions }
                if query["type"] == "1" { members["type"] = .string(characteristic.type) }
                if query["ev"] == "1" {
                    members["ev"] = .bool(connections[number]?.subscriptions.contains(iid) == true)
                }
                return members
            }
        }
        return try Self.failures(among: items)
            ?? Reply(json: ["characteristics": .array(items.map { .object($0.members) })])
    }

    func write(_ body: [UInt8], on number: Int) throws -> Reply {
        let request = attempt("Reading a write") { try JSON.decode(JSON.self, from: body) }
        guard case .array(let writes)? = request?["characteristics"], writes.count <= Self.mostItems else {
            return try Reply(.badRequest, .badValue)
        }
        var written: Set<Int> = []
        let items = writes.map { write in
            item(aid: write["aid"]?.integer ?? 0, iid: write["iid"]?.integer ?? 0) { characteristic throws(Outcome) in
                guard write["ev"] != nil || write["value"] != nil else { throw .badValue }
                if let wanted = write["ev"] { try subscribe(number, to: characteristic, wanted: wanted) }
                if let value = write["value"] {
                    try set(characteristic, to: value)
                    written.insert(characteristic.iid)
                }
                return [:]
            }
        }
        try refresh(written: (number, written))
        return try Self.failures(among: items) ?? Reply(.noContent)
    }

    private func item(aid: Int, iid: Int, work: (Characteristic) throws(Outcome) -> [String: JSON]) -> Item {
        let ids = ["aid": JSON(aid), "iid": JSON(iid)]
        guard aid == Layout.accessoryID, let characteristic = layout.characteristics[iid] else {
            return (ids, .unknown)
        }
        do { return (ids.merging(try work(characteristic)) { $1 }, .success) } catch { return (ids, error) }
    }

    /// If any item has failed, each one says how it went.
    private static func failures(among items: [Item]) throws -> Reply? {
        guard items.contains(where: { $0.outcome != .success }) else { return nil }
        let all = items.map { JSON.object($0.members.merging(["status": $0.outcome.json]) { $1 }) }
        return try Reply(.multiStatus, json: ["characteristics": .array(all)])
    }

    private func subscribe(_ number: Int, to characteristic: Characteristic, wanted: JSON) throws(Outcome) {
        guard characteristic.hasEvents else { throw .noEvents }
        switch wanted.integer {
        case 1: connections[number]?.subscriptions.insert(characteristic.iid)
        case 0: connections[number]?.subscriptions.remove(characteristic.iid)
        default: throw .badValue
        }
    }

    private func set(_ characteristic: Characteristic, to value: JSON) throws(Outcome) {
        guard let effect = characteristic.effect else { throw .readOnly }
        switch effect {
        // It has no light to flash.
        case .identify: _ = try characteristic.number(in: value)
        case .key:
            guard let button = Order.Button(rawValue: try characteristic.number(in: value)) else { throw .badValue }
            try give(.press(button))
        case .volumeStep: try give(.step(up: characteristic.number(in: value) == 0))
        case .set(let aspect):
            let number = try characteristic.number(in: value)
            try give(order(setting: aspect, to: number), expecting: number)
        case .name:
            let name = try Self.name(in: value)
            try save { $0.configuredName = name }
        case .displayOrder:
            let order = try DisplayOrder.identifiers(in: value)
            try save { $0.displayOrder = order }
        case .inputName(let identifier):
            let name = try Self.name(in: value)
            try save(input: identifier) { $0.configuredName = name }
        case .inputConfigured(let identifier):
            let isConfigured = try characteristic.number(in: value) == 1
            try save(input: identifier) { $0.isConfigured = isConfigured }
        case .inputHidden(let identifier):
            let isHidden = try characteristic.number(in: value) == 1
            try save(input: identifier) { $0.isHidden = isHidden }
        }
    }

    private func order(setting aspect: Aspect, to number: Int) throws(Outcome) -> Order {
        switch aspect {
        case .power: return .power(on: number == 1)
        case .volume: return .volume(number)
        case .mute: return .mute(number == 1)
        case .input:
            let inputs = attempt("Reading the inputs") { try store.accessory(id).presentInputs }
            guard let input = inputs?.first(where: { $0.identifier == number }) else { throw .badValue }
            return .input(key: input.key)
        }
    }

    /// Nil for an empty one, which brings back the device's own.
    private static func name(in value: JSON) throws(Outcome) -> String? {
        guard let name = value.string, name.utf8.count <= HomeName.mostBytes else { throw .badValue }
        return name.nonEmpty
    }

    private func save(_ change: (inout SavedAccessory) -> Void) throws(Outcome) {
        do { try store.edit(id, change) } catch {
            Log.complain("A change from Apple Home was not saved. \(Failure(error))")
            throw .unreachable
        }
    }

    private func save(input identifier: Int, _ change: (inout SavedInput) -> Void) throws(Outcome) {
        try save { saved in
            if let index = saved.inputs.firstIndex(where: { $0.identifier == identifier }) {
                change(&saved.inputs[index])
            }
        }
    }
}
