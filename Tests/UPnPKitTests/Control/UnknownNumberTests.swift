import HearthBase
import HearthNet
import Testing

@testable import UPnPKit

@Suite struct UnknownNumberTests {
    @Test(arguments: ["-1", "2147483647", "4294967295", "9223372036854775807"])
    func aListingsAndARenderersUnknownsAreUnknown(number: String) throws {
        let attributes = ["size", "duration", "bitrate", "sampleFrequency", "bitsPerSample", "nrAudioChannels"]
        let res = "<res \(attributes.map { "\($0)='\(number)'" }.joined(separator: " "))>http://h/a</res>"
        let object = try #require(DIDL.first(in: "<container childCount='\(number)'>\(res)</container>"))
        #expect(object.childCount == nil)
        #expect(object.resources == [DIDLResource(url: "http://h/a", protocolInfo: ProtocolInfo(parsing: ""))])

        var state = RendererState(location: "http://h/")
        state.merge(reply: ["CurrentVolume": number, "Track": number, "NrTracks": number, "RelTime": number])
        #expect([state.volume, state.trackNumber, state.trackCount] == [nil, nil, nil] && state.position == nil)
        #expect(try DirectoryClient.Page(reply: ["TotalMatches": number], location: nil).total == nil)
    }

    @Test func aRenderersLongestVariablesGoWhenThereIsNoRoom() {
        var state = RendererState(location: "http://h/")
        let long = String(repeating: "x", count: 100_000)
        state.merge(event: ["TransportState": "PLAYING", "A": long, "B": long + "x"])
        state.fit(within: Budget(for: "states", total: 100_000, perPeer: 200_000).claim(for: "h"))
        #expect((state.transport, state["A"], state["B"]) == (.playing, long, nil))
    }

    @Test func aDescriptionThatWouldBeKeptAtGreatCostIsRefused() throws {
        let service =
            "<service><serviceType>t</serviceType><controlURL>/\(String(repeating: "c", count: 999))</controlURL></service>"
        func read(services: Int) throws -> DeviceDescription {
            let text =
                "<root><device><serviceList>\(String(repeating: service, count: services))</serviceList></device></root>"
            return try DeviceDescription(parsing: Array(text.utf8), location: #require(WebAddress("http://h/")))
        }
        #expect(try read(services: 40).services.count == 40)
        #expect(throws: XMLError.self) { try read(services: 400) }
    }
}
