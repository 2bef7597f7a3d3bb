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
    private let sources: MediaSources
    private let artwork: Artwork
    private let updates = Broadcast<[Station]>()

    init(store: Store, events: HubEvents, sources: MediaSources, artwork: Artwork) {
        self.store = store
        self.events = events
        self.sources = sources
        self.artwork = artwork
    }

    package func all() throws -> [Station] {
        try store.read { db in
            try db.rows("SELECT id, name, url, logo FROM stations ORDER BY id") {
                Station(
                    id: $0.int(0), name: $0.text(1), url: $0.text(2),
                    artwork: artwork.path(for: $0.optionalText(3), namedBy: .network))
            }
        }
    }

    /// The stations now, and after each change.
    package func changes() throws -> AsyncStream<[Station]> { updates.subscribe(keeping: 1, startingWith: try all()) }

    /// By its id, its name or a unique part of that.
    package func station(_ wanted: String) throws -> Station {
        try all().one(called: wanted, what: "station", listedBy: "radio", name: \.name) { String($0.id) == wanted }
    }

    package func add(name: String, url: String, logo: String? = nil, namedBy namer: Provenance) throws -> Station {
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
            try db.run("INSERT INTO stations (name, url, logo) VALUES (?, ?, ?)", name, url, logo)
            return db.lastInsertedID
        }
        try announce()
        return Station(id: id, name: name, url: url, artwork: artwork.path(for: logo, namedBy: .network))
    }

    package func remove(_ wanted: String) throws -> Station {
        let station = try station(wanted)
        _ = try store.write { try $0.run("DELETE FROM stations WHERE id = ?", station.id) }
        try announce()
        return station
    }

    /// The station's stream as it is today.
    func item(of station: Station) async throws -> MediaItem {
        let logo = try store.read { try $0.row("SELECT logo FROM stations WHERE id = ?", station.id) { $0.text(0) } }
        let namer = Provenance(ofSaved: station.url)
        var item = try await item(called: station.name, at: station.url, logo: logo?.nonEmpty, namedBy: namer)
        item.ref = MediaRef(.station(id: station.id), namedBy: namer)
        return item
    }

    func item(called name: String, at url: String, logo: String?, namedBy namer: Provenance) async throws -> MediaItem {
        guard var item = try await LinkResolver(namedBy: namer, sources: sources).items(at: url).first else {
            throw Failure(.notFound, "\(name) has no stream.", hint: "Check its address.")
        }
        item.info.title = name
        item.info.kind = .radio
        item.info.duration = nil
        item.artwork = logo ?? item.artwork
        return item
    }

    private func announce() throws {
        let stations = try all()
        updates.send(stations)
        events.send(.stations(stations))
    }
}
