import HearthBase
import HearthStore
import HubControl
import HubCore
import MediaModel
import Synchronization

/// Searches and browses Radio Browser's directory of stations. It is called only when someone does that, or starts or
/// saves what they found.
package final class RadioDirectory: Sendable {
    package static let mostListed = 200

    private let servers: DirectoryServers
    private let artwork: Artwork
    private let stations: Stations
    /// The stations that were listed lately, by id, so that starting one waits for no other call.
    private let listed = Mutex(
        RecentValues<(station: DirectoryStation, logo: String?)>(capacity: 400, lifetime: .seconds(3600)))

    init(mirror: String?, artwork: Artwork, stations: Stations) {
        servers = DirectoryServers(mirror: mirror)
        self.artwork = artwork
        self.stations = stations
    }

    /// Those that work and meet all that is given, the most listened to first.
    ///
    /// - Parameter country: A code of two letters, or a part of its English name.
    package func search(name: String?, country: String?, genre: String?, from start: Int, limit: Int) async throws
        -> [DirectoryStation]
    {
        guard [name, country, genre].allSatisfy({ ($0?.utf8.count ?? 0) <= 400 }), limit <= Self.mostListed else {
            throw Failure(.invalid, "Give at most 400 bytes of text, and ask for at most \(Self.mostListed) stations.")
        }
        let genre = genre?.trimmed.nonEmpty
        let code = try await code(of: country?.trimmed.nonEmpty)
        let fields: KeyValuePairs<String, String?> = [
            "name": name?.trimmed.nonEmpty, "countrycode": code, "tag": genre?.lowercased(),
            "tagExact": genre.map { _ in "true" },
            "hidebroken": "true", "order": "clickcount", "reverse": "true", "offset": String(start),
            "limit": String(limit),
        ]
        let query = fields.compactMap { name, value in value.map { "\(name)=\($0.percentEncoded)" } }
        let reply = try await servers.list("/json/stations/search?" + query.joined(separator: "&"))
        return reply.prefix(limit).compactMap(DirectoryStation.read).map { found in
            listed.withLock { $0[found.station.id] = found }
            var station = found.station
            station.artwork = artwork.path(for: found.logo, namedBy: .network)
            return station
        }
    }

    /// The directory's own search by a country's name minds capitals.
    private func code(of country: String?) async throws -> String? {
        guard let country, country.utf8.count != 2 else { return country?.uppercased() }
        return try await countries().one(called: country, what: "country", listedBy: "radio countries", name: \.name).id
    }

    /// By name.
    package func countries() async throws -> [DirectoryHeading] {
        try await servers.list("/json/countries?hidebroken=true&limit=500").prefix(500)
            .compactMap { DirectoryHeading($0, isCountry: true) }.sorted { $0.name.folded < $1.name.folded }
    }

    /// The commonest, in that order. There are tens of thousands.
    package func genres() async throws -> [DirectoryHeading] {
        try await servers.list("/json/tags?hidebroken=true&order=stationcount&reverse=true&limit=100").prefix(100)
            .compactMap { DirectoryHeading($0, isCountry: false) }
    }

    /// Saves a station, unless its address is saved already. Many share a name, so a taken one gains a number.
    package func save(_ id: String) async throws -> Station {
        let (station, logo) = try await find(id)
        let saved = try stations.all()
        if let same = saved.first(where: { $0.url == station.url }) { return same }
        let taken = Set(saved.map(\.name.folded))
        let names = (1...).lazy.map { $0 == 1 ? station.name : "\(station.name.prefix(94)) \($0)" }
        let name = names.first { !taken.contains($0.folded) } ?? station.name
        return try stations.add(name: name, url: station.url, logo: logo, namedBy: .network)
    }

    func pick(_ id: String) async throws -> SavedPick {
        let (station, logo) = try await find(id)
        if let saved = try stations.all().first(where: { $0.url == station.url }) { return SavedPick(saved) }
        return SavedPick(title: station.name, kind: MediaKind.radio.rawValue, artwork: logo, url: station.url)
    }

    /// The directory asks to be told of each start, and ranks its stations by them.
    func countListener(to id: String) async {
        await attempt("Telling the radio directory") { try await servers.ask("/json/url/\(id.percentEncoded)") }
    }

    private func find(_ id: String) async throws -> (station: DirectoryStation, logo: String?) {
        if let known = listed.withLock({ $0[id] }) { return known }
        let reply = DirectoryStation.isID(id) ? try await servers.list("/json/stations/byuuid/\(id)") : []
        guard let found = reply.first.flatMap(DirectoryStation.read) else {
            throw Failure(
                .notFound, "The radio directory has no station with that id that can be played.",
                hint: "`hearthcast radio search` lists them.")
        }
        return found
    }
}
