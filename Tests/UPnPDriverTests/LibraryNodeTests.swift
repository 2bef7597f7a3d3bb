import HubCore
import Testing
import UPnPKit

@testable import UPnPDriver

@Suite struct LibraryNodeTests {
    @Test func anEntryOffersOnlyWhatCanBeFetchedAndOriginalsFirst() throws {
        var object = DIDLObject(id: "1", parentID: "0", title: "Film", upnpClass: DIDLClass.video)
        object.resources = [
            ("file:///settings/queue.rsq", "file:*:video/mp4:*"),
            ("http://127.0.0.1/private", "http-get:*:video/mp4:*"),
            ("http://nas/converted", "http-get:*:video/mpeg:DLNA.ORG_CI=1"),
            ("http://nas/original", "http-get:*:video/mp4:*"),
            ("http://nas/picture", "http-get:*:image/jpeg:*"),
        ].map { DIDLResource(url: $0, protocolInfo: ProtocolInfo(parsing: $1)) }
        let item = try #require(LibraryNode(object).item(namedBy: .network))
        #expect(item.forms.map(\.url) == ["http://nas/original", "http://nas/converted"])
        #expect(item.track.artwork == "http://nas/picture")
        object.resources.removeLast(4)
        #expect(LibraryNode(object).item(namedBy: .commandLine) == nil)
    }
}
