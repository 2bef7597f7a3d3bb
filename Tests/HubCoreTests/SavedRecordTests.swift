import HearthBase
import HearthStore
import MediaModel
import TestSupport
import Testing

@testable import HubCore

/// The texts are what releases wrote. None is ever changed: a new format adds its own.
@Suite struct SavedRecordTests {
    private static let facetOfFormatOne = #"""
        {"adapter":"roku","address":"192.168.77.2","id":"roku:SIMULATED2","isSimulated":false,\#
        "isTransient":false,"location":"http://192.168.77.2:8060/","macAddresses":["02:48:43:00:00:01",\#
        "02:48:43:00:00:02"],"model":"Simulated Roku","name":"Den","ownsHost":true,"rank":100,"roles":["remote",\#
        "player"]}
        """#
    private static let facetOfFormatTwo = #"""
        {"adapter":"roku","address":"192.168.77.2","features":["keys","play"],"hardwareIDs":["uuid:1"],\#
        "id":"roku:SIMULATED2","isSimulated":false,"isTransient":false,"location":"http://192.168.77.2:8060/",\#
        "macAddresses":["02:48:43:00:00:01","02:48:43:00:00:02"],"matchingName":"den","model":"Simulated Roku",\#
        "name":"Den","needsPairing":true,"ownsHost":true,"rank":100,"roles":["player","remote"]}
        """#

    private var roku: FacetRecord {
        var record = FacetRecord(
            id: "roku:SIMULATED2", driver: "roku", name: "Den", address: "192.168.77.2",
            location: "http://192.168.77.2:8060/", roles: [.remote, .player], rank: 100)
        record.model = "Simulated Roku"
        record.macAddresses = ["02:48:43:00:00:01", "02:48:43:00:00:02"]
        record.ownsHost = true
        return record
    }

    @Test func aFacetOfFormatOneHasTheFeaturesOfItsRoles() throws {
        var expected = roku
        expected.features = [.keys, .text, .power, .apps, .state, .play, .audio, .live]
        #expect(try JSON.decode(SavedFacet.self, from: Self.facetOfFormatOne.utf8).record == expected)
    }

    @Test func aFacetOfFormatTwo() throws {
        var record = roku
        record.features = [.keys, .play]
        record.hardwareIDs = ["uuid:1"]
        record.matchingName = "den"
        record.needsPairing = true
        #expect(try JSON.text(SavedFacet(record)) == Self.facetOfFormatTwo)
        #expect(try JSON.decode(SavedFacet.self, from: Self.facetOfFormatTwo.utf8).record == record)
    }

    @Test func whatIsRememberedOfARemote() throws {
        let text = #"{"lipSyncOffset":120,"recentApps":["837","12"]}"#
        let entry = RemoteMemory.Entry(recentApps: ["837", "12"], lipSyncOffset: 120)
        #expect(try JSON.decode(from: text.utf8) == entry)
        #expect(try JSON.text(entry) == text)
    }

    @Test func theHeadersOfAFileThatIsBeingPlayed() throws {
        let text = #"""
            {"CaptionInfo.sec":"http://192.168.77.1:8721/subtitles/e22beb9b89ea4f5498b02031f599fbaa.srt",\#
            "contentFeatures.dlna.org":"DLNA.ORG_OP=01;DLNA.ORG_CI=0;DLNA.ORG_FLAGS=01700000000000000000000000000000",\#
            "transferMode.dlna.org":"Streaming"}
            """#
        let folder = try TemporaryFolder()
        let store = try Store(path: folder.path + "/state.db", schemas: [CastFiles.schema])
        try store.write { try $0.run("INSERT INTO cast_file VALUES ('ab', '/film.mkv', 'video/x-matroska', ?)", text) }
        let offer = try #require(try CastFiles(store: store, isServing: true).offer(at: "/cast/ab.mkv"))
        let subtitles = "http://192.168.77.1:8721/subtitles/e22beb9b89ea4f5498b02031f599fbaa.srt"
        #expect(offer.headers == Transfer.original(mimeType: "video/x-matroska").headers(subtitles: subtitles))
    }
}
