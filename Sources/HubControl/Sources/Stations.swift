import HearthBase
import HearthNet
import HearthStore
import HubCore
import MediaModel

/// The saved radio stations.
package final class Stations: Sendable {
    private static let limit = 1_000

    private let store: Store
    private let events: HubEvents
    private let updates = Broadcast<[Station]>()

    init(store: Store, events: HubEvents) {
        self.store = store
        self.events = events
    }

    package func all() throws -> [Station] {
        try store.read { db in
            try db.rows("SELECT id, name, url FROM stations ORDER BY id") {
                Station(id: $0.int(0), name: $0.text(1), url: $0.text(2))
            }
        }
    }

    /// The stations now, and after each change.
    package func changes() throws -> AsyncStream<[Station]> { updates.subscribe(keeping: 1, startingWith: try all()) }

    /// By its id, its name or a unique part of that.
    package func station(_ wanted: String) throws -> Station {
        try all().one(called: wanted, what: "station", listedBy: "radio", name: \.name) { String($0.id) == wanted }
    }

    package func add(name: String, url: String, namedBy namer: Provenance) throws -> Station {
        let name = try name.asName(of: "station")
        guard url.utf8.count <= 2048 else {
            throw Failure(.invalid, "A station's address may have at most 2,048 bytes.")
        }
        let url = try namer.checked(url).description
        let id = try store.write { db in
            let names = try db.rows("SELECT name FROM stations") { $0.text(0).folded }
            guard !names.contains(name.folded) else {
                throw Failure(
                    .conflict, "A station is already called \(name).", hint: "Remove it first, or choose another name.")
            }
            guard names.count < Self.limit else {
                throw Failure(.limit, "At most \(Self.limit) stations are kept.", hint: "Remove one first.")
            }
            try db.run("INSERT INTO stations (name, url) VALUES (?, ?)", name, url)
            return db.lastInsertedID
        }
        try announce()
        return Station(id: id, name: name, url: url)
    }

    package func remove(_ wanted: String) throws -> Station {
        let station = try station(wanted)
        _ = try store.write { try $0.run("DELETE FROM stations WHERE id = ?", station.id) }
        try announce()
        return station
    }

    /// The station's stream as it is today.
    func item(of station: Station, sources: MediaSources) async throws -> MediaItem {
        let namer = Provenance(ofSaved: station.url)
        guard var item = try await LinkResolver(namedBy: namer, sources: sources).items(at: station.url).first else {
            throw Failure(.notFound, "\(station.name) has no stream.", hint: "Check its address.")
        }
        item.ref = MediaRef(.station(id: station.id), namedBy: namer)
        item.info.title = station.name
        item.info.kind = .radio
        item.info.duration = nil
        return item
    }

    private func announce() throws {
        let stations = try all()
        updates.send(stations)
        events.send(.stations(stations))
    }
}
