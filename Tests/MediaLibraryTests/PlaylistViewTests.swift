import Dispatch
import HearthBase
import Testing

@testable import MediaLibrary

struct PlaylistViewTests {
    @Test func playlistFilesFindTheirTracks() async throws {
        let list =
            "..\\MUSIC\\Été.mp3\r\nD:\\Old\\Music\\b.mp3\r\ngone.mp3\r\n../../secret.mp3\r\n#EXTINF:-1,Radio\r\nhttp://radio.test/a\r\n"
        let shelf = try Shelf([
            "Music/E\u{301}te\u{301}.mp3": track("A"), "Music/b.mp3": track("B"), "Lists/Mix.m3u": Array(list.utf8),
        ])
        try shelf.folder.write("secret.mp3", track("Secret"))
        try await shelf.open { library throws in
            #expect(try await library.list(.playlists, "Mix").titles == ["A", "B", "Radio"])
            #expect(try await library.list(.playlists).containers.map(\.childCount) == [3])
            let radio = try #require(await library.list(.playlists, "Mix").last)
            #expect(try await library.items(in: radio.id).map(\.location) == ["http://radio.test/a"])
        }
    }

    @Test func aPlaylistOnADiskThatHangsHoldsUpNoOtherQuery() async throws {
        let shelf = try Shelf(["a.mp3": track("A"), "Mix.m3u": Array("a.mp3".utf8)])
        try await shelf.open { library throws in
            let isReading = Promise<Void>()
            let disk = DispatchSemaphore(value: 0)
            let slowly: PlaylistFiles.Reader = { path in
                isReading.succeed(())
                disk.wait()
                return PlaylistFiles.read(path)
            }
            async let playlists = library.query(readingPlaylistsWith: slowly) {
                try $0.objects($0.children(of: .view(.playlists)))
            }
            try await isReading.value
            let tracks = try? await withDeadline(.seconds(30), waitingFor: "It") { try await library.list(.tracks) }
            disk.signal()
            #expect(tracks?.titles == ["A"])
            #expect(try await playlists.containers.map(\.childCount) == [1])
        }
    }

    @Test func aPlaylistNamesOnlyItsUntaggedFiles() async throws {
        let list = "#EXTINF:1,Listed\na.mp3\n#EXTINF:1,Listed\nb.mp3\nc.mp3\n"
        let shelf = try Shelf(["a.mp3": track("Tagged"), "b.mp3": mp3(), "c.mp3": mp3(), "Mix.m3u": Array(list.utf8)])
        let played = try await LocalMedia.expand([shelf.media + "/Mix.m3u"]).compactMap(\.file?.title)
        #expect(played == ["Tagged", "Listed", "c"])
    }

    @Test func aFolderWithItsOwnPlaylistComesToEachTrackOnce() async throws {
        let shelf = try Shelf(["a/1.mp3": track("One"), "a/2.mp3": track("Two"), "a/a.m3u": Array("1.mp3\n2.mp3".utf8)])
        try await shelf.open { library throws in
            for view in [LibraryView.folders, .playlists] {
                #expect(try await library.items(in: .view(view)).map(\.title) == ["One", "Two"])
            }
        }
    }
}
