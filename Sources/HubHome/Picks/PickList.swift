import HearthBase
import HearthStore
import HubControl
import HubCore
import MediaModel

/// The favourites or the history: picks, each once, the latest first.
package struct PickList: Sendable {
    enum Table: String { case favourites, history }

    private static let mostFavourites = 1_000
    private static let mostRemembered = 100

    let table: Table
    let core: Core
    let playback: Playback
    let updates = Broadcast<Void>()

    /// A tick now, and after each pick that is added or removed.
    package func changes() -> AsyncStream<Void> { updates.subscribe(keeping: 1, startingWith: ()) }

    package func all(for namer: Provenance) throws -> [Pick] {
        let stations = try playback.stations.all()
        return try saved(for: namer).filter { $1.exists(among: stations) }.map {
            $1.shown(id: $0, stations: stations, pictures: playback.artwork)
        }
    }

    /// By its id, its title or a unique part of that.
    func one(_ wanted: String, for namer: Provenance) throws -> (id: Int, pick: SavedPick) {
        let (what, command) = table == .history ? ("entry of the history", "history") : ("favourite", "favourite")
        let id = try all(for: namer).one(wanted, what: what, listedBy: command).id
        guard let found = try saved(for: namer).first(where: { $0.id == id }) else {
            throw Failure(.conflict, "That \(what) has just been removed.")
        }
        return found
    }

    /// A favourite that is one already keeps its place. The history forgets its oldest.
    @discardableResult
    func add(_ pick: SavedPick, playedOn device: String? = nil) throws -> Pick {
        let text = try JSON.encode(pick)
        let id = try core.store.write { db in
            if table == .history {
                try db.run("REPLACE INTO history (key, pick, device) VALUES (?, ?, ?)", pick.key, text, device)
                let oldest = "SELECT id FROM history ORDER BY id DESC LIMIT -1 OFFSET \(Self.mostRemembered)"
                try db.run("DELETE FROM history WHERE id IN (\(oldest))")
            } else {
                try db.run(
                    "INSERT INTO favourites (key, pick) VALUES (?, ?) ON CONFLICT DO UPDATE SET pick = ?2", pick.key,
                    text)
                guard try db.row("SELECT count(*) FROM favourites", decode: { $0.int(0) }) ?? 0 <= Self.mostFavourites
                else {
                    throw Failure(
                        .limit, "At most \(Self.mostFavourites) favourites are kept.", hint: "Remove one first.")
                }
            }
            return try db.row("SELECT id FROM \(table) WHERE key = ?", pick.key) { $0.int(0) }
        }
        announce()
        return pick.shown(id: id, stations: try playback.stations.all(), pictures: playback.artwork)
    }

    package func remove(_ wanted: String, for namer: Provenance) throws -> Pick {
        let (id, pick) = try one(wanted, for: namer)
        _ = try core.store.write { try $0.run("DELETE FROM \(table) WHERE id = ?", id) }
        announce()
        return pick.shown(id: id, stations: try playback.stations.all(), pictures: playback.artwork)
    }

    package func clear() throws {
        _ = try core.store.write { try $0.run("DELETE FROM \(table)") }
        announce()
    }

    func removeAll(playedOn device: String) throws {
        if try core.store.write({ try $0.run("DELETE FROM history WHERE device = ?", device) }) > 0 { announce() }
    }

    private func saved(for namer: Provenance) throws -> [(id: Int, pick: SavedPick)] {
        try core.store.read { db in
            try db.rows("SELECT id, pick FROM \(table) ORDER BY id DESC") {
                (id: $0.int(0), pick: try JSON.decode(SavedPick.self, from: $0.blob(1)))
            }
        }.filter { $0.pick.isOpen(to: namer) }
    }

    private func announce() {
        updates.send(())
        core.events.send(table == .history ? .historyChanged : .favouritesChanged)
    }
}
