import FoundationEssentials
import HearthBase
import HearthNet
import HearthStore
import Synchronization

/// Every device that is known, online or not.
package final class Devices: Sendable {
    /// It is called while the devices are locked, and so must not ask about any.
    package typealias StandInChoice = @Sendable (_ id: String, _ records: [FacetRecord]) -> StandIn?

    private static let defaultKey = "device.default"

    package let discovery: Discovery
    package var credentials: Credentials { Credentials(settings: settings) }
    package var keptVolumes: KeptVolumes { KeptVolumes(settings: settings) }
    let settings: Settings
    let isServing: Bool
    private let saved: SavedDevices
    private let events: HubEvents
    private let table: Mutex<DeviceTable>
    private let updates = Broadcast<Void>()

    init(saved: SavedDevices, settings: Settings, discovery: Discovery, events: HubEvents, isServing: Bool) throws {
        self.saved = saved
        self.settings = settings
        self.events = events
        self.isServing = isServing
        var table = DeviceTable(try saved.load())
        table.defaultID = try settings.value(for: Self.defaultKey)
        self.table = Mutex(table)
        self.discovery = discovery
        discovery.report(to: self)
    }

    /// In order of name.
    package var all: [Device] { table.withLock { $0.all() } }

    /// Those that are online on other machines.
    package func neighbours(in network: Network) -> [Device] {
        all.filter { $0.isOnline && IPv4Address($0.summary.address).map(network.owns) == false }
    }

    /// Those that have a capability now, as in `offering(.browse)`.
    package func offering<Interface>(_ capability: Capability<Interface>) -> [Device] {
        all.filter { $0.offering(capability) != nil }
    }

    /// Whether a facet would be taken for a device that has one of the same driver already, present or paired with.
    package func wouldDisplaceAnother(_ record: FacetRecord) throws -> Bool {
        try all.filter { $0.records.contains(where: record.resembles) }.contains { device in
            try device.records.filter { $0.driver == record.driver && $0.id != record.id }.contains { other in
                try device.facets.contains { $0.record.id == other.id } || credentials.secret(of: other.id) != nil
            }
        }
    }

    package subscript(id: String) -> Device? { table.withLock { $0.entries[id].map($0.device) } }

    /// The device that has the facet with this `FacetRecord.id`.
    package func device(owning facetID: String) -> Device? {
        table.withLock { $0.entry(owning: facetID).map($0.device) }
    }

    /// The device that had this id when something was saved. It may since have been merged with another.
    package func device(savedAs id: String) -> Device? { self[id] ?? all.first { $0.isKnown(as: id) } }

    /// A tick now, and after any change of `all`.
    package func changes() -> AsyncStream<Void> { updates.subscribe(keeping: 1, startingWith: ()) }

    /// The same without the first.
    package func laterChanges() -> AsyncStream<Void> { updates.subscribe(keeping: 1) }

    // MARK: What drivers tell

    /// Puts a facet online. One that is online already stays in use, with its sessions, unless its record differs
    /// or the device `hasRestarted`.
    @discardableResult
    package func found(_ facet: any Facet, hasRestarted: Bool = false) throws -> Device {
        let id = facet.record.id
        let (device, absorbed, isNews): (Device, [DeviceTable.Entry], Bool) = try table.withLock { table in
            if !hasRestarted, let entry = table.entry(holding: facet.record) {
                return (table.device(entry), [], false)
            }
            let before = table.entry(owning: id)
            let (entry, absorbed) = try table.add(facet, at: .now)
            // A lone command would otherwise write to the disk for every key that it presses.
            if before?.records != entry.records || entry.lastSeen.timeIntervalSince(before?.lastSeen ?? .now) > 60 {
                save(entry, replacing: absorbed)
            }
            if !absorbed.isEmpty {
                attempt("Saving the default device") { try settings.set(table.defaultID, for: Self.defaultKey) }
            }
            return (table.device(entry), absorbed, true)
        }
        for other in absorbed { announce(other.id) }
        if isNews { announce(device.id) }
        return device
    }

    /// Takes the facet with this `FacetRecord.id` offline.
    package func lost(_ facetID: String) {
        let entry = table.withLock { table -> DeviceTable.Entry? in
            guard let entry = table.takeOffline(facetID, at: .now) else { return nil }
            save(entry)
            return entry
        }
        if let entry { announce(entry.id) }
    }

    // MARK: What groups tell

    package func chooseStandIns(by choice: @escaping StandInChoice) { table.withLock { $0.standIn = choice } }

    /// Tells everyone that the choice for these devices has changed.
    package func noteStandInChange(of ids: [String]) {
        table.withLock { $0.forgetListing() }
        for id in ids where self[id] != nil { announce(id) }
    }

    // MARK: What the user decides

    package func rename(_ device: Device, to name: String) throws -> Device {
        let name = try name.asName(of: "device")
        if all.contains(where: { $0.id != device.id && $0.name.folded == name.folded }) {
            throw Failure(.conflict, "Another device is already called \(name).", hint: "Choose another name.")
        }
        try table.withLock { table in
            guard var entry = table.entries[device.id] else { return }
            if entry.isSaved { try saved.save(entry) }
            try saved.rename(device.id, to: name)
            entry.customName = name
            table.insert(entry)
        }
        announce(device.id)
        return self[device.id] ?? device
    }

    package func forget(_ device: Device) throws {
        try table.withLock { table in
            let isDefault = table.defaultID == device.id
            let lastUses = Role.allCases.filter { lastUsedID(as: $0) == device.id }.map(Self.lastUsedKey)
            let kept = device.records.flatMap { [Credentials.key($0.id), KeptVolumes.key($0.id)] }
            try saved.remove(device.id, settings: kept + lastUses + (isDefault ? [Self.defaultKey] : []))
            if isDefault { table.defaultID = nil }
            table.remove(device.id)
        }
        announce(device.id)
    }

    package func makeDefault(_ device: Device) throws -> Device {
        if device.isSaved { try settings.set(device.id, for: Self.defaultKey) }
        if let old = table.withLock({ exchange(&$0.defaultID, with: device.id) }) { announce(old) }
        announce(device.id)
        return self[device.id] ?? device
    }

    /// A device that cannot be saved, as on a full disk, can still be used.
    private func save(_ entry: DeviceTable.Entry, replacing absorbed: [DeviceTable.Entry] = []) {
        guard entry.isSaved, !entry.records.isEmpty else { return }
        do { try saved.save(entry, replacing: absorbed) } catch {
            Log.complain("A device was not saved: \(Failure(error))")
        }
    }

    private func announce(_ id: String) {
        if let device = self[id] {
            events.send(.device(device.summary))
        } else {
            events.send(.deviceRemoved(id: id))
        }
        updates.send(())
    }
}
