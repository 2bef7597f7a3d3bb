import HearthStore
import MediaModel

/// Where each video was left, by its `MediaRef.key`.
package struct ResumePoints: Sendable {
    private let store: Store

    package init(store: Store) throws {
        try store.migrate(LibrarySettings.schema)
        self.store = store
    }

    package func seconds(in media: MediaRef) throws -> Double? {
        try store.read { try $0.row("SELECT seconds FROM resume_point WHERE media = ?", media.key) { $0.double(0) } }
    }

    /// Saves a position, or forgets it for nil.
    package func set(_ seconds: Double?, in media: MediaRef) throws {
        try store.write { try Self.set(seconds, in: media, database: $0) }
    }

    /// The same within a transaction of the caller's.
    package static func set(_ seconds: Double?, in media: MediaRef, database: Database) throws {
        if let seconds {
            try database.run("REPLACE INTO resume_point VALUES (?, ?)", media.key, seconds)
        } else {
            try database.run("DELETE FROM resume_point WHERE media = ?", media.key)
        }
    }
}
