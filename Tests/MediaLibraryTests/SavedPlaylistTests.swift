import HearthBase
import HearthStore
import TestSupport
import Testing

@testable import MediaLibrary

struct SavedPlaylistTests {
    let folder: TemporaryFolder
    let playlists: SavedPlaylists

    init() throws {
        folder = try TemporaryFolder()
        playlists = try SavedPlaylists(store: Store(path: folder.path + "/state.db")) { _ in }
    }

    private func items(_ titles: String) -> [PlaylistItem] {
        titles.map { PlaylistItem(location: "/\($0).mp3", title: "\($0)") }
    }
    private func titles(_ id: Int) throws -> String { try playlists.entries(of: id).map(\.item.title).joined() }

    @Test func editsKeepTheOrder() throws {
        let id = try playlists.create("Mix", items: items("ad"))
        let added = try playlists.insert(items("bc"), into: id, at: .position(1))
        try playlists.insert(items("e"), into: id)
        try playlists.insert(items("x"), into: id, at: .after(entry: added[0]))
        #expect(try titles(id) == "abxcde")
        try playlists.moveItem(of: id, from: 0, to: 4)
        try playlists.moveItem(of: id, from: 5, to: 1)
        #expect(try titles(id) == "bexcda")
        try playlists.removeItems(of: id, at: [.position(2), .entry(added[0]), .position(0)])
        #expect(try titles(id) == "ecda")
        #expect(try playlists.entries(of: id, from: 3).map(\.item.title) == ["a"])
    }

    @Test func playlistsMoveAndGo() throws {
        let ids = try ["a", "b", "c"].map { try playlists.create($0) }
        try playlists.move(ids[2], to: 0)
        try playlists.delete(ids[0])
        try playlists.create("d", at: 1)
        #expect(try playlists.all().map(\.name) == ["c", "d", "b"])
    }

    @Test func refusedEditChangesNothing() throws {
        let id = try playlists.create("Mix", items: items("ab"))
        let before = try playlists.all()
        #expect(throws: Failure.self) { try playlists.removeItems(of: id, at: [.position(0), .position(2)]) }
        #expect(throws: Failure.self) { try playlists.insert(items("c"), into: id, at: .position(-1)) }
        let tooMany = items(String(repeating: "x", count: Limits.queueEntries - 1))
        #expect(
            #expect(throws: Failure.self) { try playlists.insert(tooMany, into: id) }?.message.contains("100000")
                == true)
        #expect(try playlists.all() == before)
        #expect(try titles(id) == "ab")
        try playlists.insert(tooMany.dropLast(), into: id)
        #expect(try playlists.playlist(id).count == Limits.queueEntries)
    }
}
