import Hub
import HubControl
import HubCore
import HubHome

extension API {
    static let radio: [any AnyOperation] = [
        listStations, addStation, removeStation, searchRadio, listCountries, listGenres, saveFromDirectory,
    ]

    package struct NewStation: Message {
        package var name: String
        package var url: String

        package init(name: String, url: String) {
            self.name = name
            self.url = url
        }
    }

    package struct OnStation: Message {
        /// Its id or name.
        package var station: String

        package init(_ station: String) { self.station = station }
    }

    /// With nothing to search for, the most listened to.
    package struct RadioSearch: Message {
        package var name: String?
        /// Its code of two letters, or a part of its English name.
        package var country: String?
        package var genre: String?
        package var start: Int?
        package var count: Int?

        package init() {}
    }

    package static let searchRadio = Operation<RadioSearch, [DirectoryStation]>(
        "GET /radio-directory/stations", "Search the Radio Browser directory"
    ) { input, call in
        let stretch = try Stretch(start: input.start, count: input.count ?? 50, call: call)
        return try await call.hub.household.radio.search(
            name: input.name, country: input.country, genre: input.genre, from: stretch.start, limit: stretch.count)
    }

    package static let listCountries = Operation<Nothing, [DirectoryHeading]>(
        "GET /radio-directory/countries", "List the directory's countries"
    ) { _, call in
        try await call.hub.household.radio.countries()
    }

    package static let listGenres = Operation<Nothing, [DirectoryHeading]>(
        "GET /radio-directory/genres", "List the directory's commonest genres"
    ) { _, call in
        try await call.hub.household.radio.genres()
    }

    package static let saveFromDirectory = Operation<OnStation, Station>(
        "POST /radio-directory/stations/{station}/save", "Save a station of the directory, by its id there"
    ) { input, call in
        try await call.hub.household.radio.save(input.station)
    }

    package static let listStations = Operation<Nothing, [Station]>("GET /stations", "List the saved radio stations") {
        _, call in
        try call.hub.playback.stations.all()
    }

    package static let addStation = Operation<NewStation, Station>(
        "POST /stations", "Save a station: a stream, or an M3U or PLS address"
    ) { input, call in
        try call.hub.playback.stations.add(name: input.name, url: input.url, namedBy: call.provenance)
    }

    package static let removeStation = Operation<OnStation, Station>("DELETE /stations/{station}", "Remove a station") {
        input, call in
        try call.hub.playback.stations.remove(input.station)
    }
}
