import FoundationEssentials
import HearthBase

/// Which facets make up which devices. It does no input or output.
struct DeviceTable {
    struct Entry {
        let id: String
        var customName: String?
        var lastSeen: Date
        var records: [String: FacetRecord] = [:]
        /// The facets that are online, by id.
        var live: [String: any Facet] = [:]

        var ranked: [FacetRecord] { records.values.sorted { ($1.rank, $0.id) < ($0.rank, $1.id) } }
        var isSaved: Bool { records.values.allSatisfy(\.isSaved) }
    }

    private(set) var entries: [String: Entry] = [:] { didSet { listing = nil } }
    /// Each facet's device.
    private var owners: [String: String] = [:]
    /// The ids of the devices that have a facet with each hardware id, and with each address.
    private var byHardware: [String: Set<String>] = [:]
    private var byAddress: [String: Set<String>] = [:]
    var defaultID: String? { didSet { listing = nil } }
    var standIn: Devices.StandInChoice = { _, _ in nil } { didSet { listing = nil } }
    /// Kept until something changes, since every key press looks through it.
    private var listing: [Device]?

    init(_ saved: [Entry] = []) {
        for entry in saved { insert(entry) }
    }

    func entry(owning facetID: String) -> Entry? { owners[facetID].flatMap { entries[$0] } }

    /// The device in which a facet is online with just this record.
    func entry(holding record: FacetRecord) -> Entry? {
        guard let entry = entry(owning: record.id), entry.live[record.id] != nil, var known = entry.records[record.id]
        else { return nil }
        if record.macAddresses.isEmpty { known.macAddresses = [] }
        return known == record ? entry : nil
    }

    /// In order of name.
    mutating func all() -> [Device] {
        let devices =
            listing
            ?? entries.values.map(device).map { (key: ($0.name.lowercased(), $0.id), device: $0) }
            .sorted { $0.key < $1.key }.map(\.device)
        listing = devices
        return devices
    }

    func device(_ entry: Entry) -> Device {
        let ranked = entry.ranked
        let facets = ranked.compactMap { entry.live[$0.id] }
        // Of a device that answers, a facet that does not is of use only for waking it.
        var features = Set(
            ranked.flatMap {
                facets.isEmpty || entry.live[$0.id] != nil ? $0.features : $0.features.intersection([.power])
            })
        let standIn = standIn(entry.id, ranked)
        if let standIn { features = features.subtracting(StandIn.replaced).union(standIn.player.record.features) }
        var summary = DeviceSummary(
            id: entry.id, name: entry.customName ?? ranked.first?.name ?? entry.id,
            address: (facets.first?.record ?? ranked.first)?.address ?? "", online: !facets.isEmpty,
            roles: Role.allCases.filter { role in ranked.contains { $0.roles.contains(role) } },
            features: Feature.allCases.filter(features.contains),
            model: ranked.lazy.compactMap(\.model).first, simulated: ranked.contains(where: \.isSimulated),
            isDefault: entry.id == defaultID, lastSeen: entry.lastSeen)
        if summary.roles.isEmpty { summary.problem = facets.lazy.compactMap(\.record.problem).first }
        return Device(summary: summary, facets: facets, records: ranked, standIn: standIn)
    }

    mutating func forgetListing() { listing = nil }

    /// Puts a facet online in its device, and returns that device and those that are gone for it: any that turned out
    /// to be part of it, or in a full table the one longest away that the user has neither named nor chosen.
    mutating func add(_ facet: any Facet, at now: Date) throws -> (entry: Entry, absorbed: [Entry]) {
        var record = facet.record
        let family = family(of: record)
        let isFull = family.isEmpty && entries.count >= Limits.devices
        let spare =
            isFull ? entries.values.filter { $0.live.isEmpty && $0.customName == nil && $0.id != defaultID } : []
        let evicted = spare.min { $0.lastSeen < $1.lastSeen }
        if let evicted { remove(evicted.id) }
        guard !isFull || evicted != nil else {
            throw Failure(
                .limit, "At most \(Limits.devices) devices are kept.",
                hint: "Remove old ones with `hearthcast devices forget`.")
        }

        var entry = family.first ?? Entry(id: Self.deviceID(for: record), lastSeen: now)
        for other in family.dropFirst() {
            remove(other.id)
            entry.customName = entry.customName ?? other.customName
            entry.records.merge(other.records) { $1 }
            entry.live.merge(other.live) { $1 }
            if defaultID == other.id { defaultID = entry.id }
        }
        // A device that is refusing queries has not lost its MAC addresses.
        if record.macAddresses.isEmpty { record.macAddresses = entry.records[record.id]?.macAddresses ?? [] }
        entry.records[record.id] = record
        entry.live[record.id] = facet
        entry.lastSeen = now
        insert(entry)
        return (entry, evicted.map { [$0] } ?? Array(family.dropFirst()))
    }

    /// Takes a facet offline, and returns its device if the facet was online.
    mutating func takeOffline(_ facetID: String, at now: Date) -> Entry? {
        guard var entry = entry(owning: facetID), entry.live.removeValue(forKey: facetID) != nil else { return nil }
        entry.lastSeen = now
        if entry.records[facetID]?.isTransient == true {
            remove(entry.id)
            entry.records[facetID] = nil
        }
        if !entry.records.isEmpty { insert(entry) }
        return entry
    }

    /// The devices that a facet belongs to, of which the first is kept: its own, then any with its hardware, then
    /// one that it resembles.
    private func family(of record: FacetRecord) -> [Entry] {
        let own = entry(owning: record.id)
        func others(among ids: Set<String>, where matches: (Entry) -> Bool) -> [Entry] {
            ids.compactMap { entries[$0] }.filter { $0.id != own?.id && matches($0) }
                .sorted { ($0.customName == nil ? 1 : 0, $0.id) < ($1.customName == nil ? 1 : 0, $1.id) }
        }
        let sameHardware = others(among: Set(record.hardwareIDs.flatMap { byHardware[$0] ?? [] })) { entry in
            entry.records.values.contains(where: record.sharesHardware(with:))
        }
        let certain = (own.map { [$0] } ?? []) + sameHardware
        // Only what is online can resemble it: a saved address may since have gone to another device.
        let likely = others(among: byAddress[record.address] ?? []) { entry in
            !certain.contains { $0.id == entry.id } && entry.live.values.contains { $0.record.resembles(record) }
        }
        // Once a facet has a device it stays there, unless a closed box claims everything at its address.
        if record.ownsHost { return certain + likely }
        return certain.isEmpty ? Array(likely.prefix(1)) : certain
    }

    /// A device that is never saved has the same id whichever of its facets is found first.
    static func deviceID(for record: FacetRecord) -> String {
        let identity = record.isTransient ? record.hardwareIDs.min() ?? record.id : record.id
        return Digest.sha256(identity.utf8).prefix(6).hex
    }

    mutating func insert(_ entry: Entry) {
        remove(entry.id)
        entries[entry.id] = entry
        for record in entry.records.values {
            owners[record.id] = entry.id
            byAddress[record.address, default: []].insert(entry.id)
            for hardwareID in record.hardwareIDs { byHardware[hardwareID, default: []].insert(entry.id) }
        }
    }

    mutating func remove(_ id: String) {
        guard let entry = entries.removeValue(forKey: id) else { return }
        for record in entry.records.values {
            owners[record.id] = nil
            byAddress.remove(id, under: record.address)
            for hardwareID in record.hardwareIDs { byHardware.remove(id, under: hardwareID) }
        }
    }
}

extension [String: Set<String>] {
    fileprivate mutating func remove(_ member: String, under key: String) {
        self[key]?.remove(member)
        if self[key]?.isEmpty == true { self[key] = nil }
    }
}
