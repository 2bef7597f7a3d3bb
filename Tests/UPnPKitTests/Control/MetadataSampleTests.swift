import HearthNet
import MediaModel
import Testing
import UPnPKit

@Suite(.samples) struct MetadataSampleTests: MessageSamples {
    private func object(_ name: String) throws -> DIDLObject { try #require(DIDL.first(in: try text("didl-\(name)"))) }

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
