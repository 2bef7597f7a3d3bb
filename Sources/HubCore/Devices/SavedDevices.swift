import FoundationEssentials
import HearthBase
import HearthStore

/// Devices on disk. Each write touches only what changed, since the hub and commands may write at once.
struct SavedDevices {
    static let schema = Schema(
        component: "devices",
        migrations: [
            "create": """
            CREATE TABLE device (id TEXT PRIMARY KEY, name TEXT, last_seen INTEGER NOT NULL);
            CREATE TABLE device_facet (
                id TEXT PRIMARY KEY, device TEXT NOT NULL REFERENCES device ON DELETE CASCADE, record TEXT NOT NULL);
            """
        ])

    let store: Store

    func load() throws -> [DeviceTable.Entry] {
        try store.read { database in
            var entries: [String: DeviceTable.Entry] = [:]
            let query =
                "SELECT d.id, coalesce(d.name, ''), d.last_seen, f.record FROM device d JOIN device_facet f ON f.device = d.id"
            _ = try database.rows(query) { row in
                let record = try JSON.decode(SavedFacet.self, from: row.text(3).utf8).record
                let entry = DeviceTable.Entry(
                    id: row.text(0), customName: row.text(1).nonEmpty,
                    lastSeen: Date(timeIntervalSince1970: Double(row.int(2))))
                entries[entry.id, default: entry].records[record.id] = record
            }
            return Array(entries.values)
        }
    }

    /// Saves what was learnt of a device. The user's name for it is kept if it has one already.
    func save(_ entry: DeviceTable.Entry, replacing absorbed: [DeviceTable.Entry] = []) throws {
        try store.write { database in
            for other in absorbed { try database.run("DELETE FROM device WHERE id = ?", other.id) }
            try database.run(
                """
                INSERT INTO device VALUES (?, ?, ?)
                ON CONFLICT DO UPDATE SET name = coalesce(name, excluded.name), last_seen = excluded.last_seen
                """, entry.id, entry.customName, Int(clamping: entry.lastSeen.timeIntervalSince1970))
            for record in entry.records.values {
                let json = try JSON.text(SavedFacet(record))
                try database.run("INSERT OR REPLACE INTO device_facet VALUES (?, ?, ?)", record.id, entry.id, json)
            }
        }
    }

    func rename(_ id: String, to name: String) throws {
        try store.write { try $0.run("UPDATE device SET name = ? WHERE id = ?", name, id) }
    }

    /// Removes a device and these settings, all or none.
    func remove(_ id: String, settings keys: [String]) throws {
        try store.write { database in
            try database.run("DELETE FROM device WHERE id = ?", id)
            try Settings.set(Dictionary(keys.map { ($0, nil) }) { $1 }, in: database)
        }
    }
}
