/// A `FacetRecord` as it is saved. It is frozen: a member is never renamed or removed, and a new one is optional.
struct SavedFacet: Codable {
    private let id: String
    private let adapter: String
    private let name: String
    private let address: String
    private let location: String
    private let roles: [String]
    private let rank: Int
    private let model: String?
    private let macAddresses: [String]
    private let ownsHost: Bool
    private let isTransient: Bool
    private let isSimulated: Bool
    // Since format 2
    private let features: [String]?
    private let hardwareIDs: [String]?
    private let matchingName: String?
    private let needsPairing: Bool?

    init(_ record: FacetRecord) {
        id = record.id
        adapter = record.driver
        name = record.name
        address = record.address
        location = record.location
        roles = record.roles.map(\.rawValue).sorted()
        rank = record.rank
        model = record.model
        macAddresses = record.macAddresses
        ownsHost = record.ownsHost
        isTransient = record.isTransient
        isSimulated = record.isSimulated
        features = record.features.map(\.rawValue).sorted()
        hardwareIDs = record.hardwareIDs.sorted()
        matchingName = record.matchingName
        needsPairing = record.needsPairing
    }

    var record: FacetRecord {
        let roles = Set(roles.compactMap(Role.init))
        var record = FacetRecord(
            id: id, driver: adapter, name: name, address: address, location: location, roles: roles, rank: rank)
        record.model = model
        record.macAddresses = macAddresses
        record.ownsHost = ownsHost
        record.isTransient = isTransient
        record.isSimulated = isSimulated
        record.features = Set(features?.compactMap(Feature.init) ?? roles.flatMap(Self.formatOneFeatures))
        record.hardwareIDs = Set(hardwareIDs ?? [])
        record.matchingName = matchingName
        record.needsPairing = needsPairing ?? false
        return record
    }

    /// What every device with a role could do when none declared its features. It holds until the next probe.
    private static func formatOneFeatures(of role: Role) -> [Feature] {
        switch role {
        case .remote: [.keys, .text, .power, .apps, .state]
        case .player: [.play, .audio, .live]
        case .library: [.browse]
        case .screen: [.watch]
        }
    }
}
