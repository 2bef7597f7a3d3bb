import HearthBase
import HubCore
import WebAPI

extension Command {
    static let radio = [listStations, playStation, addStation, removeStation]

    private static let listStations = Command(
        "radio", summary: "List the saved radio stations; play, add or remove one", examples: ["radio"]
    ) { invocation in
        let stations = try await invocation.call(API.listStations, Nothing())
        if stations.isEmpty { Log.note("No station is saved. Add one with `hearthcast radio add NAME URL`.") }
        try invocation.show(stations, or: table(stations.map { [$0.name, $0.url] }))
    }

    private static let playStation = Command(
        "radio play", "NAME", summary: "Play a saved station", examples: ["radio play jazz -d kitchen"]
    ) { invocation in
        var how = API.Playing(device: invocation.device)
        how.station = invocation.arguments[0]
        try await invocation.showAndAttend(invocation.call(API.play, how))
    }

    private static let addStation = Command(
        "radio add", "NAME URL", summary: "Save a station: a stream, or the address of a playlist",
        examples: ["radio add 'Jazz 24' https://example.org/jazz.pls"]
    ) { invocation in
        let station = try await invocation.call(
            API.addStation, API.NewStation(name: invocation.arguments[0], url: invocation.arguments[1]))
        try invocation.show(station, or: ["\(station.name) is saved."])
    }

    private static let removeStation = Command(
        "radio remove", "NAME", summary: "Remove a station", examples: ["radio remove 'Jazz 24'"]
    ) { invocation in
        let station = try await invocation.call(API.removeStation, API.OnStation(invocation.arguments[0]))
        try invocation.show(station, or: ["\(station.name) is removed."])
    }
}
