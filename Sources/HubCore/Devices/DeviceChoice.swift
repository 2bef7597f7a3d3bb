import HearthBase
import HearthNet
import HearthStore

/// Which device the user means.
struct DeviceChoice {
    /// A name in any case, a unique part of one, an id or an address. Nil for the default device.
    let wanted: String?
    /// The device must have one of these, if any are given.
    let roles: Set<Role>
    var lastUsedID: String?

    init(_ wanted: String?, roles: Set<Role>) {
        self.wanted = wanted?.trimmed.nonEmpty
        self.roles = roles
    }

    /// The devices that fit best. More than one means that the user has to say more.
    func candidates(among devices: [Device]) -> [Device] {
        let name = wanted?.folded ?? ""
        let address = address
        let byName: [(Device) -> Bool] = [
            { $0.id == name || $0.records.contains { $0.id == wanted } },
            { $0.name.folded == name },
            { device in address.map { address in device.records.contains { address.matches($0) } } ?? false },
            { address == nil && name != "default" && $0.name.folded.firstRange(of: name) != nil },
            // A TV may have another name for each protocol.
            { device in
                address == nil && name != "default" && device.name == device.records.first?.name
                    && device.records.contains { $0.name.folded.firstRange(of: name) != nil }
            },
            { name.allSatisfy(\.isHexDigit) && $0.isKnown(as: name) },
        ]
        let byDefault: [(Device) -> Bool] = [
            \.summary.isDefault, { $0.id == lastUsedID && $0.isOnline },
            // Of the demo's devices, the TV is meant.
            { !$0.summary.simulated || $0.summary.roles.contains(.remote) }, { _ in true },
        ]
        let rules = wanted == nil ? byDefault : name == "default" ? byName + byDefault : byName
        let best = rules.lazy.map { rule in devices.filter { hasRole($0) && rule($0) } }.first { !$0.isEmpty } ?? []
        return best.contains(where: \.isOnline) ? best.filter(\.isOnline) : best
    }

    func hasRole(_ device: Device) -> Bool { roles.isEmpty || device.summary.roles.contains(where: roles.contains) }

    /// Whether no device that is yet to be found could fit better.
    func isCertain(of device: Device) -> Bool {
        isUnnamed
            ? device.summary.isDefault : address != nil || [device.id, device.name.folded].contains(wanted?.folded)
    }

    var isUnnamed: Bool { wanted == nil || wanted == "default" }

    var address: DeviceAddress? {
        wanted.flatMap(DeviceAddress.init).flatMap { IPv4Address($0.host) == nil ? nil : $0 }
    }

    /// Why `candidates` did not give exactly one device.
    func failure(among devices: [Device]) -> Failure {
        let fitting = candidates(among: devices).map(\.name)
        let kind =
            roles.isEmpty ? "device" : Role.allCases.filter(roles.contains).map(\.rawValue).joined(separator: " or ")
        if fitting.count > 1 {
            return Failure(
                .conflict, "More than one \(kind) fits: \(fitting.prefix(8).joined(separator: ", ")).",
                hint: wanted == nil
                    ? "Name one with -d, or choose one with `hearthcast devices default NAME`."
                    : "Give more of its name, or its id.")
        }
        guard let wanted else {
            return Failure(
                .notFound, "No \(kind) was found.",
                hint:
                    "Try `hearthcast devices --scan` or `hearthcast devices add ADDRESS`; `hearthcast doctor` looks for the cause."
            )
        }
        if let other = DeviceChoice(wanted, roles: []).candidates(among: devices).first {
            return Failure(
                .unsupported, "\(other.name) is not a \(kind).",
                hint: other.summary.problem ?? "`hearthcast devices` shows what each device can do.")
        }
        let guess = wanted.suggestion(among: devices.map(\.name))
        return Failure(
            .notFound, "No \(kind) is called \"\(wanted)\".", hint: guess ?? "`hearthcast devices` lists them.")
    }
}

/// Where the user says a device is: a host, with or without a scheme, a port and a path.
struct DeviceAddress: Equatable {
    let host: String
    let port: UInt16?
    /// Set if a path was given, which makes it the address of a description.
    let url: WebAddress?

    init?(_ text: String) {
        let text = text.trimmed
        let rest = text.firstRange(of: "://").map { text[$0.upperBound...] }
        guard let url = WebAddress(rest == nil ? "http://" + text : text) else { return nil }
        let authority = (rest ?? text[...]).prefix { $0 != "/" }
        let host = authority.prefix { $0 != ":" }
        let port = authority.split(once: ":")?.after ?? ""
        // libcurl would also read "2" as 0.0.0.2.
        guard url.address == nil || IPv4Address(String(host)) != nil else { return nil }
        self.host = url.host
        self.port = port.isEmpty ? nil : url.port
        self.url = url.path == "/" ? nil : url
    }

    func matches(_ record: FacetRecord) -> Bool {
        record.address == host && (port == nil || WebAddress(record.location)?.port == port)
    }
}
