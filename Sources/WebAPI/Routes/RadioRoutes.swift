import Hub
import HubControl
import HubCore

extension API {
    static let radio: [any AnyOperation] = [listStations, addStation, removeStation]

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
