import HearthBase
import Hub
import HubCore
import HubLocal
import HubTestSupport
import MediaModel
import TestSupport
import Testing

@testable import HubControl

@Suite(.sealedNetwork) struct SavedRightsTests {
    private static let inner = "http://127.0.0.1:9/private.mp3"
    private static let outer = "http://192.168.77.2/page"

    @Test func aPlaylistKeepsLoopbackAddressesOnlyFromTheCommandLine() async throws {
        let queued = [
            (Self.inner, Provenance.network), (Self.inner, .thisMachine), (Self.outer, .network),
            (Self.inner, .commandLine),
        ]
        .map { url, namer in MediaItem(MediaRef(.address(url), namedBy: namer), track: Track(url: url)) }
        try await withHub(isServing: false) { hub throws in
            _ = try await hub.server.playlists.save("Mix", queued: queued, replacing: false)
            let entries = try await LocalEntry.all(saved: hub.server.playlists.tracks(of: "Mix"))
            #expect(entries.map(\.track.url) == [Self.outer, Self.inner])
            // The owner's playing it gives the page no right to lead to loopback.
            #expect(entries.map { $0.namer(playedBy: .commandLine) } == [.network, .commandLine])
            #expect(entries.map { $0.namer(playedBy: .network) } == [.network, .network])
        }
    }
}
