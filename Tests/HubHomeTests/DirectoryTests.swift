import HearthBase
import HearthNet
import Synchronization
import TestSupport
import Testing

@testable import HubHome

@Suite struct DirectoryEntryTests {
    private static let id = "0f6f3c1e-52b4-4d0a-9c55-1b7f3a2e8d90"

    private func read(_ edits: [String: JSON] = [:]) -> (station: DirectoryStation, logo: String?)? {
        let entry: [String: JSON] = [
            "stationuuid": .string(Self.id), "name": " Jazz FM ", "url": "http://fm.test/list.pls",
            "url_resolved": "http://fm.test/live", "favicon": "https://fm.test/logo.png", "tags": "jazz,, swing",
            "countrycode": "gb", "codec": "MP3", "bitrate": .number(128),
        ]
        return DirectoryStation.read(.object(entry.merging(edits) { $1 }))
    }

    @Test func aWellKeptEntry() {
        let expected = DirectoryStation(
            id: Self.id, name: "Jazz FM", url: "http://fm.test/live", country: "GB", genres: ["jazz", "swing"],
            codec: "MP3", bitrate: 128)
        #expect(read()?.station == expected)
        #expect(read()?.logo == "https://fm.test/logo.png")
    }

    @Test(arguments: [
        "", "file:///music/a.mp3", "http://127.0.0.1:8000/a", "http://localhost/a", "rtsp://fm.test/a", "/a",
        "javascript:alert(1)", "http://fm.test/" + String(repeating: "a", count: 2048),
    ])
    func anAddressThatABrowserMayNotNameIsDropped(address: String) {
        let text = JSON.string(address)
        #expect(read(["url_resolved": text])?.station.url == "http://fm.test/list.pls")
        #expect(read(["url_resolved": text, "url": text]) == nil)
        #expect(read(["favicon": text]).map { $0.logo == nil } == true)
    }

    @Test(arguments: [["name": " \n"], ["name": .number(1)], ["stationuuid": "../servers"]] as [[String: JSON]])
    func anEntryNeedsANameAndAnID(edits: [String: JSON]) { #expect(read(edits) == nil) }

    @Test func oddMembersAreTamed() throws {
        let station = try #require(
            read([
                "name": .string("<b>A\n\u{1B}[31m" + String(repeating: "x", count: 500)), "bitrate": .number(1e300),
                "codec": "UNKNOWN", "countrycode": "Germany", "tags": .null,
            ])?.station)
        #expect(station.name.hasPrefix("<b>A") && station.name.count == 100)
        #expect(!station.name.contains("\n") && !station.name.contains("\u{1B}"))
        #expect(station.bitrate == nil && station.codec == nil && station.country == nil && station.genres == [])
    }

    @Test func aHeadingMayCountInText() {
        let heading = DirectoryHeading(["name": "Norway", "iso_3166_1": "NO", "stationcount": "12"], isCountry: true)
        #expect(heading?.id == "NO" && heading?.stations == 12)
        #expect(DirectoryHeading(["name": "Nowhere", "stationcount": .number(1)], isCountry: true) == nil)
    }

    @Test func onlyTheDirectorysOwnServersAreTaken() {
        let names = [
            "de1.api.radio-browser.info", "DE1.api.radio-browser.info", "fm.test", "fm.test/.radio-browser.info",
        ]
        let list = JSON.array(names.map { ["name": .string($0)] })
        #expect(DirectoryServers.origins(in: list) == ["https://de1.api.radio-browser.info"])
    }
}

@Suite(.sealedNetwork) struct DirectoryServerTests {
    /// Each server is a path's first part.
    private func withServers(
        _ names: [String], _ body: (DirectoryServers, _ asked: () -> [String]) async throws -> Void
    )
        async throws
    {
        let asked = Asked()
        try await serving({ request in
            let name = request.path.pathComponents.first ?? ""
            asked.names.withLock { $0.append(name) }
            return switch name {
            case "good": HTTPResponse(body: .bytes(Array("[1]".utf8)))
            case "portal": HTTPResponse(body: .bytes(Array("<html>Sign in".utf8)))
            case "complaining": HTTPResponse(body: .bytes(Array(#"{"error":"busy"}"#.utf8)))
            default: .notFound
            }
        }) { site in
            try await body(DirectoryServers { names.map { "\(site)/\($0)" } }) { asked.names.withLock { $0 } }
        }
    }

    private final class Asked: Sendable { let names = Mutex<[String]>([]) }

    @Test(arguments: ["gone", "portal", "complaining"])
    func theNextServerIsAskedAndThenKeptTo(bad: String) async throws {
        try await withServers([bad, "good"]) { servers, asked throws in
            for _ in 1...2 { #expect(try await servers.list("/json/tags") == [.number(1)]) }
            #expect(asked() == [bad, "good", "good"])
        }
    }

    @Test func afterThreeItSaysThatItIsOffline() async throws {
        try await withServers(["a", "b", "c", "good"]) { servers, asked in
            let failure = await #expect(throws: Failure.self) { try await servers.list("/json/tags") }
            #expect(failure?.message == DirectoryServers.offline.message)
            #expect(asked() == ["a", "b", "c"])
        }
    }
}
