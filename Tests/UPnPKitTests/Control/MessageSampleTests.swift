import HearthNet
import TestSupport
import Testing
import UPnPKit

@Suite(.samples) struct MessageSampleTests {
    private static let speaker = "http://192.168.77.20:1400/xml/device_description.xml"

    private func text(_ name: String) throws -> String {
        String(decoding: try Samples.bytes("upnp/\(name).xml"), as: UTF8.self)
    }
    private func reply(_ name: String) throws -> SOAPArguments {
        try SOAP.parseResponse(Samples.bytes("upnp/\(name).xml"))
    }
    private func page(_ name: String) throws -> DirectoryClient.Page {
        try .init(reply: reply(name), location: WebAddress(Self.speaker))
    }
    private func object(_ name: String) throws -> DIDLObject { try #require(DIDL.first(in: try text("didl-\(name)"))) }

    private func state(after event: String) throws -> RendererState {
        var state = RendererState(location: Self.speaker)
        state.merge(event: PropertySet.changes(in: try Samples.bytes("upnp/event-\(event).xml")))
        return state
    }

    @Test func sonosEvents() throws {
        let state = try state(after: "sonos-avtransport")
        #expect((state.transport, state.trackNumber, state.trackCount, state.duration) == (.playing, 43, 169, 318))
        #expect(state.track?.creator == "Johannes Brahms")
        #expect(state.trackURI?.hasSuffix("?sid=9&flags=8224&sn=9") == true)
        #expect(state.playMode == UPnPPlayMode(shuffles: true, repeatsAll: true))
        #expect(state.nextURI != nil && state.nextTrack != nil)
        #expect(try self.state(after: "sonos-volume").volume == 12)
    }

    @Test func damagedEvents() throws {
        let sony = try state(after: "sony-sa-ns300")
        #expect(
            (sony.transport, sony.track?.title, sony.track?.artist, sony.duration) == (
                .playing, "Beggin", "Madcon", 215
            ))
        #expect(try state(after: "orange-liveradio").transport == .stopped)
        let marantz = try state(after: "marantz-mcr603")
        #expect(marantz.transport == .stopped && marantz.trackURI?.hasSuffix("&id=36894") == true)
        let philips = try state(after: "philips-sla5520")
        #expect((philips.transport, philips.duration, philips.track?.album) == (.playing, 162, "Sommer Hits"))
        #expect(philips["CurrentTransportActions"]?.replacing(" ", with: "") == "Pause,Stop,Next,Previous")
        let denon = try state(after: "denon-avr4306")
        #expect((denon.transport, denon.trackNumber, denon.trackCount) == (.playing, 1, 1))
        #expect(denon["CurrentTransportActions"]?.replacing(" ", with: "") == "Stop,Next,Previous")
        #expect(try state(after: "bose-soundtouch") == RendererState(location: Self.speaker))
    }

    @Test func proseIsNoAddress() throws {
        var state = RendererState(location: Self.speaker)
        state.merge(event: PropertySet.changes(inLastChange: try text("lastchange-roku")))
        #expect((state.transport, state.trackURI, state.nextURI) == (.stopped, nil, nil))
        #expect(state.transportURI == "http://192.168.77.20:3689/%25/1.mp3")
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

    @Test func metadata() throws {
        let track = try object("qobuz-track")
        #expect((track.album, track.trackNumber, track.duration) == ("The Bach Album", 2, 460))
        #expect(track.resources.map(\.protocolInfo.mimeType) == ["audio/x-flac"])
        let station = try object("linn-radio")
        #expect((station.title, station.duration) == ("BBC Radio 6 Music (AAA)", nil))
        #expect(station.resources.map(\.protocolInfo.mimeType) == ["*"])
        let sonos = try object("sonos-radio")
        let playing = StreamTitle(parsing: sonos.streamContent ?? "")
        #expect((sonos.displayTitle, playing.album, playing.artist) == (nil, "greatest - hits", nil))
        #expect(sonos.resources.map { SonosURI.plain($0.url).prefix(11) } == ["http://n30a"])
        let bare = try object("undeclared-prefix")
        #expect((bare.title, bare.upnpClass, bare.resources) == ("Test Title", DIDLClass.track, []))
    }

    @Test func sourcesAndRooms() throws {
        let sources = try OpenHome.Source.list(parsing: text("openhome-sourcexml-linn"))
        #expect(sources.count == 8 && sources[2].type == "UpnpAv")
        #expect(sources.filter(\.isVisible).map { "\($0.index) \($0.name)" } == ["0 Playlist", "6 Roon"])
        let topology = try SonosTopology(parsing: XMLElement.parse(text("sonos-zonegroups-home-theatre")).value)
        #expect(topology.groups.map { $0.members.map(\.room) } == [["Downstairs"], ["Upstairs"]])
        #expect(topology.groups.allSatisfy { $0.members == [$0.coordinator] })
    }
}
