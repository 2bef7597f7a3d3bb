import HearthNet
import MediaModel
import Testing

@testable import HubCore

@Suite struct LibraryOriginsTests {
    private func origins(nas: String) throws -> LibraryOrigins {
        var origins = LibraryOrigins { $0.authority == "10.0.0.1:8721" }
        origins.add("uuid:nas#server", at: try #require(WebAddress("http://\(nas)/rootDesc.xml")), isOwn: false)
        return origins
    }

    private func item(_ url: String, artwork: String? = nil) -> MediaItem {
        var item = MediaItem(MediaRef(.address(url), namedBy: .network), track: Track(url: url, kind: .video))
        item.artwork = artwork
        return item
    }

    @Test(arguments: [
        ("http://10.0.0.1:8721/library/media/2a.mkv", "file:2a"),
        ("http://10.0.0.4:8200/MediaItems/22.mkv?x=1", "library:uuid:nas#server /MediaItems/22.mkv?x=1"),
        // Another hub's library, and the hub's own addresses that are no entries.
        ("http://10.0.0.9:8721/library/media/2a.mkv", "address:http://10.0.0.9:8721/library/media/2a.mkv"),
        ("http://10.0.0.1:8721/library/small/2a.jpg", "address:http://10.0.0.1:8721/library/small/2a.jpg"),
        ("http://10.0.0.4:9000/film.mkv", "address:http://10.0.0.4:9000/film.mkv"),
    ])
    func anAddressIsKnownForWhatItIs(url: String, key: String) throws {
        #expect(try origins(nas: "10.0.0.4:8200").identified(item(url)).ref.key == key)
    }

    @Test func theHubsOwnEntryLosesItsHost() throws {
        let own = item(
            "http://10.0.0.1:8721/library/media/2a.mkv", artwork: "http://10.0.0.1:8721/library/small/2a.jpg")
        let known = try origins(nas: "10.0.0.4:8200").identified(own)
        #expect(known.form.url == "/library/media/2a.mkv" && known.artwork == "/library/small/2a.jpg")
    }

    @Test func anEntryFollowsItsLibraryToAnotherAddress() throws {
        let queued = try origins(nas: "10.0.0.4:8200")
            .identified(item("http://10.0.0.4:8200/MediaItems/22.mkv", artwork: "http://art.example/22.jpg"))
        let later = try origins(nas: "10.0.0.5:49153")
        let moved = later.following(queued)
        #expect(
            moved.form.url == "http://10.0.0.5:49153/MediaItems/22.mkv" && moved.artwork == "http://art.example/22.jpg")
        #expect(later.identified(item(moved.form.url)).ref.key == queued.ref.key)
    }

    @Test func anEntryThatIsServedFromAnotherPortFollowsItsHost() throws {
        func listed(at host: String) throws -> MediaItem {
            try origins(nas: host + ":8200").identified(
                item("http://\(host):9000/film.mkv"), listedBy: "uuid:nas#server")
        }
        #expect(try listed(at: "10.0.0.4").ref.key == "library:uuid:nas#server :9000/film.mkv")
        #expect(try origins(nas: "10.0.0.5:8200").following(listed(at: "10.0.0.4")) == listed(at: "10.0.0.5"))
    }

    @Test func aQueueIsKnownAsItsEntriesAre() throws {
        let urls = [
            "10.0.0.4/a", "10.0.0.4/b", "10.0.0.4:8200/c", "10.0.0.1:8721/x", "10.0.0.1:8721/library/media/2a.mkv",
        ]
        let items = urls.map { item("http://" + $0) }
        let origins = try origins(nas: "10.0.0.4:8200")
        #expect(origins.identified(items) == items.map { origins.identified($0) })
        #expect(origins.identified(items).map { $0.ref.key.prefix(4) } == ["addr", "addr", "libr", "addr", "file"])
    }
}
