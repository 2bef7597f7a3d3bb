import FoundationEssentials
import HearthBase
import HearthStore

/// Small saved values that need no table of their own.
package struct Settings: Sendable {
    static let schema = Schema(
        component: "settings",
        migrations: ["create": "CREATE TABLE setting (key TEXT PRIMARY KEY, value TEXT NOT NULL)"])

    let store: Store

    package func value(for key: String) throws -> String? {
        try store.read { try $0.row("SELECT value FROM setting WHERE key = ?", key) { $0.text(0) } }
    }

    /// Saves a value, or removes it for nil.
    package func set(_ value: String?, for key: String) throws { try set([key: value]) }

    /// Saves or removes several, all or none.
    package func set(_ values: [String: String?]) throws { try store.write { try Self.set(values, in: $0) } }

    static func set(_ values: [String: String?], in database: Database) throws {
        for (key, value) in values {
            try database.run("DELETE FROM setting WHERE key = ?", key)
            if let value { try database.run("INSERT INTO setting VALUES (?, ?)", key, value) }
        }
    }

    package func json<Value: Decodable>(for key: String) throws -> Value? {
        try value(for: key).map { try JSON.decode(from: $0.utf8) }
    }

    /// Saves a value as JSON, or removes it for nil.
    package func setJSON(_ value: (some Encodable)?, for key: String) throws {
        try set(value.map { try JSON.text($0) }, for: key)
    }

    /// A UUID that is made once for `key` and then stays the same, as a UDN must.
    package func lastingUUID(for key: String) throws -> String {
        try lastingValue(for: key, or: UUID().uuidString.lowercased())
    }

    /// The same for 32 random bytes.
    package func lastingSecret(for key: String) throws -> [UInt8] {
        try [UInt8](base64: lastingValue(for: key, or: [UInt8].random(count: 32).base64)) ?? []
    }

    private func lastingValue(for key: String, or fresh: String) throws -> String {
        if let known = try value(for: key) { return known }
        try store.write { try $0.run("INSERT OR IGNORE INTO setting VALUES (?, ?)", key, fresh) }
        return try value(for: key) ?? fresh
    }
}
