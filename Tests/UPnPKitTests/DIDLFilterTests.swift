import HearthNet
import Testing

@testable import UPnPKit

struct DIDLFilterTests {
    private static let track: DIDLObject = {
        var track = DIDLObject(id: "c1.f2", parentID: "c1", title: "R&B <live>", upnpClass: DIDLClass.track)
        track.refID = "f2"
        track.artists = [.init("Ana"), .init("Cy", role: "Composer")]
        track.album = "Tides"
        track.artwork = [.init("http://h/a.jpg", profile: "JPEG_TN")]
        track.resources = [
            DIDLResource(url: "http://h/a", protocolInfo: ProtocolInfo(mimeType: "audio/mpeg"), size: 9, duration: 2)
        ]
        return track
    }()

    private static let everything =
        "@refID artist artist@role album albumArtURI@dlna:profileID res@protocolInfo@size@duration"

    @Test(arguments: [
        ("*", everything), ("", everything), ("dc:title, *", everything), ("dc:title", ""), ("no:such", ""),
        ("upnp:artist,upnp:ALBUM", "artist album"), ("upnp:artist@role", "artist artist@role"),
        ("res", "res@protocolInfo"), ("res@duration, item@refID", "@refID res@protocolInfo@duration"),
        ("upnp:albumArtURI", "albumArtURI"),
    ])
    func givesWhatIsAskedForAndWhatIsRequired(filter: String, expected: String) throws {
        let document = DIDL.document(around: DIDL.escaped(Self.track, filter: DIDLFilter(filter))).upnpText
        let item = try #require(try XMLElement.parse(document, repairing: false).child("item"))
        #expect(
            item.attributes.prefix(3).map(\.name) + item.children.prefix(2).map(\.text) == [
                "id", "parentID", "restricted", "R&B <live>", DIDLClass.track,
            ])
        let optional =
            item.attributes.dropFirst(3).map { "@" + $0.name }
            + item.children.dropFirst(2).map { $0.name + $0.attributes.map { "@" + $0.name }.joined() }
        #expect(optional.joined(separator: " ") == expected)
    }
}
