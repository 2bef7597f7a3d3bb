import HearthNet
import TestSupport
import Testing
import UPnPKit

@Suite(.samples) struct ReplySampleTests: MessageSamples {
    private func reply(_ name: String) throws -> SOAPArguments {
        try SOAP.parseResponse(Samples.bytes("upnp/\(name).xml"))
    }

    private func page(_ name: String) throws -> DirectoryClient.Page {
        try .init(reply: reply(name), location: WebAddress(Self.speaker))
    }

    @Test func replies() throws {
        var state = RendererState(location: Self.speaker)
        state.merge(reply: try reply("soap-sonos-positioninfo"))
        #expect(
            (state.trackNumber, state.position, state.duration, state.track?.title) == (31, 142, 202, "Ex's & Oh's"))
        #expect(
            state.track?.artwork.first?.url.hasPrefix(
                "http://192.168.77.20:1400/getaa?s=1&u=x-sonos-spotify%3aspotify%253a") == true)
        let formats = try reply("soap-gmediaserver-protocolinfo")
        #expect((formats["Source"], formats["Sink"]) == ("http-get:*:*:*", ""))
        #expect(try reply("soap-wrong-namespace").all.map(\.value) == ["STOPPED", "OK", "1"])
    }

    @Test func pages() throws {
        #expect(try page("soap-sonos-browse-playlists").objects.map(\.id) == ["SQ:2", "SQ:1"])
        let root = try page("soap-browse-root")
        #expect(root.objects.filter(\.isContainer).map(\.id) == ["64", "1", "3", "2"])
        #expect(root.updateID == "2333")
        let track = try #require(try page("soap-browse-track").objects.first)
        #expect((track.title, track.genre, track.duration) == ("Test song", "Rock & Roll", 120.938))
        #expect(
            track.resources.first?.size == 2_905_191
                && track.resources.first?.protocolInfo.features.seeksByBytes == true)
    }

    @Test(arguments: [("fault-samsung-716", 716, "could not fetch"), ("fault-sonos-714", 714, "type of media")])
    func faults(file: String, code: Int, words: String) throws {
        let fault = try #require(throws: UPnPFault.self) { try reply(file) }
        #expect(fault.code == code)
        #expect(
            fault.explained(service: ServiceType(AVTransport.declaration.type), action: "Play").message.contains(words))
    }
}
