import MediaModel
import Testing

@testable import HubLocal

@Suite struct FirstRightsTests {
    @Test func anAddressThatIsInsertedAgainKeepsTheRightsOfItsFirstNamer() {
        let playlist = RendererPlaylist([(id: 1, track: RendererTrack(uri: "http://127.0.0.1/a", namedBy: .network))])
        let namers = ["a", "b"].map {
            playlist.withFirstRights(RendererTrack(uri: "http://127.0.0.1/" + $0, namedBy: .thisMachine)).namedBy
        }
        #expect(namers == [.network, .thisMachine])
    }
}
