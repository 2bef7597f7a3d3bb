import HearthBase
import HubCore
import HubHome
import WebAPI

extension Command {
    static let radio = [
        listStations, playStation, addStation, removeStation, searchDirectory, headings("countries", API.listCountries),
        headings("genres", API.listGenres), saveStation,
    ]

    private static let listStations = Command(
        "radio", summary: "List the saved radio stations; search for, play, add or remove one", examples: ["radio"]
    ) { invocation in
        let stations = try await invocation.call(API.listStations, Nothing())
        if stations.isEmpty { Log.note("No station is saved. Find one with `hearthcast radio search TEXT`.") }
        try invocation.show(stations, or: table(stations.map { [$0.name, $0.url] }))
    }

    private static let playStation = Command(
        "radio play", "NAME|ID", summary: "Play a saved station, or one that a search found",
        examples: ["radio play jazz -d kitchen"]
    ) { invocation in
        var how = API.Playing(device: invocation.device)
        let wanted = invocation.arguments[0]
        if DirectoryStation.isID(wanted) { how.directoryStation = wanted } else { how.station = wanted }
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

    private static let searchDirectory = Command(
        "radio search", "[TEXT...]", summary: "Search the Radio Browser directory",
        options: [
            Option("country", "CODE", help: "Only that country's, such as DE"),
            Option("genre", "NAME", help: "Only that genre's"),
            Option("start", "N", help: "Leave out the first N stations"),
            Option("count", "N", help: "List at most N stations (30)"),
        ],
        examples: ["radio search jazz", "radio search --country FR --genre classical"]
    ) { invocation in
        var search = API.RadioSearch()
        search.name = invocation.phrase
        search.country = invocation.value(of: "country")
        search.genre = invocation.value(of: "genre")
        search.start = try invocation.number(of: "start", in: 0...1_000_000)
        search.count = try invocation.number(of: "count", in: 1...RadioDirectory.mostListed) ?? 30
        let stations = try await invocation.call(API.searchRadio, search)
        if !invocation.wantsJSON {
            Log.note(
                stations.isEmpty
                    ? "Nothing was found." : "`hearthcast radio play ID` plays one, and `radio save ID` saves it.")
        }
        let rows = stations.map { [$0.name, $0.country ?? "", $0.genres.prefix(2).joined(separator: ", "), $0.id] }
        try invocation.show(stations, or: table(rows))
    }

    private static func headings(_ name: String, _ operation: Operation<Nothing, [DirectoryHeading]>) -> Command {
        Command("radio \(name)", summary: "List the directory's \(name)", examples: ["radio \(name)"]) { invocation in
            let headings = try await invocation.call(operation, Nothing())
            let rows = headings.map { [$0.name, $0.id == $0.name ? "" : $0.id, String($0.stations)] }
            try invocation.show(headings, or: table(rows))
        }
    }

    private static let saveStation = Command(
        "radio save", "ID", summary: "Save a station that a search found",
        examples: ["radio save 0f6f3c1e-52b4-4d0a-9c55-1b7f3a2e8d90"]
    ) { invocation in
        let station = try await invocation.call(API.saveFromDirectory, API.OnStation(invocation.arguments[0]))
        try invocation.show(station, or: ["\(station.name) is saved."])
    }

    private static let removeStation = Command(
        "radio remove", "NAME", summary: "Remove a station", examples: ["radio remove 'Jazz 24'"]
    ) { invocation in
        let station = try await invocation.call(API.removeStation, API.OnStation(invocation.arguments[0]))
        try invocation.show(station, or: ["\(station.name) is removed."])
    }
}
