import Dispatch
import HearthNet
import Testing

@testable import MediaLibrary

struct ViewTests {
    @Test(arguments: [
        // A set whose discs have folders of their own.
        (
            [
                "a/CD 2/1.mp3": track("Two", by: "A", on: "Set", number: 1),
                "a/CD 1/9.mp3": track("One", by: "A", on: "Set", number: 9),
            ],
            ["Set by A: One Two"]
        ),
        // The disc is in the album's title.
        (
            ["x/b.mp3": track("One", by: "A", on: "Set (Disc 1)"), "y/a.mp3": track("Two", by: "A", on: "set [CD2]")],
            ["Set by A: One Two"]
        ),
        // A compilation with neither the flag nor an album artist.
        (
            [
                "m/1.mp3": track("One", by: "A", on: "Mix", number: 1),
                "m/2.mp3": track("Two", by: "B", on: "Mix", number: 2),
            ],
            ["Mix by Various Artists: One Two"]
        ),
        (["1.mp3": mp3(["TIT2": "One", "TPE1": "A", "TALB": "Mix", "TCMP": "1"])], ["Mix by Various Artists: One"]),
        // A guest does not make one.
        (
            ["1.mp3": track("One", by: "A", on: "Solo"), "2.mp3": track("Two", by: "A feat. B", on: "Solo")],
            ["Solo by A: One Two"]
        ),
        // Only some tracks have the album artist.
        (
            ["1.mp3": track("One", by: "A", on: "Duo", of: "A & B"), "2.mp3": track("Two", by: "B", on: "Duo")],
            ["Duo by A & B: One Two"]
        ),
        // Namesakes stay apart, in one folder or in two.
        (
            [
                "1.mp3": track("One", by: "A", on: "Hits", number: 1),
                "2.mp3": track("Two", by: "B", on: "Hits", number: 1),
            ],
            ["Hits by A: One", "Hits by B: Two"]
        ),
        (
            ["a/1.mp3": track("One", by: "A", on: "Hits"), "b/2.mp3": track("Two", by: "B", on: "Hits")],
            ["Hits by A: One", "Hits by B: Two"]
        ),
        // One album spelt two ways, in two places.
        (
            [
                "a/1.mp3": track("One", on: "Café", of: "A", number: 1),
                "b/0.mp3": track("Two", on: "Cafe\u{301}", of: "A", number: 2),
            ],
            ["Café by A: One Two"]
        ),
    ])
    func albumsComeOutRight(files: [String: [UInt8]], expected: [String]) async throws {
        try await Shelf(files).open { library throws in
            var albums: [String] = []
            for album in try await library.list(.albums).containers {
                let titles = try await library.browse(album.id).objects.titles
                #expect(album.childCount == titles.count)
                albums.append("\(album.title) by \(album.artist ?? ""): \(titles.joined(separator: " "))")
            }
            #expect(albums.sorted() == expected)
        }
    }

    @Test func artistsAndGenresListEachTrackOnce() async throws {
        let shelf = try Shelf([
            "own/1.mp3": track("Own", by: "The Zed", on: "Debut", genre: "Rock"),
            "mix/1.mp3": track("Guest", by: "The Zed", on: "Mix", of: "DJ", genre: "17"),
            "mix/2.mp3": mp3([
                "TIT2": "Other", "TPE1": "Why", "TALB": "Mix", "TPE2": "DJ", "TCON": "Jazz", "TCOM": "Bach",
            ]),
            "No Tags.mp3": mp3(),
        ])
        try await shelf.open { library throws in
            #expect(try await library.list(.artists).titles == ["DJ", "Why", "The Zed"])
            #expect(try await library.list(.artists, "The Zed").titles == ["Debut", "Guest"])
            #expect(try await library.list(.genres, "Rock").titles == ["Debut", "Guest"])
            #expect(try await library.list(.composers, "Bach").titles == ["Other"])
            #expect(try await library.list(.tracks).titles == ["Guest", "No Tags", "Other", "Own"])
            #expect(try await library.list(.music).containers.map(\.childCount) == [3, 2, 2, 1, 4])
            #expect(try await library.items(in: .view(.root)).count == 4)
        }
    }

    @Test func foldersKeepAlbumOrElseNaturalOrder() async throws {
        let shelf = try Shelf([
            "album/a.mp3": track("Second", on: "X", number: 1, disc: 2),
            "album/b.mp3": track("First", on: "X", number: 2),
            "loose/Part 10.mp3": mp3(), "loose/part 2.mp3": mp3(), "empty/deeper/notes.txt": [], ".hidden/a.mp3": mp3(),
        ])
        try await shelf.open { library throws in
            #expect(try await library.list(.folders, "media").titles == ["album", "loose"])
            #expect(try await library.list(.folders, "media", "album").titles == ["First", "Second"])
            #expect(try await library.list(.folders, "media", "loose").titles == ["part 2", "Part 10"])
        }
        let played = try await LocalMedia.expand([shelf.media]).compactMap(\.file?.title)
        #expect(played == ["First", "Second", "part 2", "Part 10"])
    }

    @Test func photosGoByMonthAndCoversAreNotPhotos() async throws {
        let shelf = try Shelf([
            "b.jpg": jpeg(taken: "2019:07:01 08:00:00"), "a.JPG": jpeg(taken: "2019:07:01 09:00:00"),
            "c.jpeg": jpeg(taken: "2021:01:31 00:00:00"), "set/Cover.jpg": jpeg(),
            "set/CD1/1.mp3": track("T", on: "Set"),
        ])
        try await shelf.open { library throws in
            #expect(try await library.list(.photos).titles == ["All Photos", "2021-01", "2019-07"])
            #expect(try await library.list(.photos, "2019-07").titles == ["b", "a"])
            #expect(
                try await library.list(.albums).containers.map(\.art) == [
                    StableID.file(at: shelf.media + "/set/Cover.jpg")
                ])
        }
    }

    @Test(arguments: [
        (Filter.compare(.title, .contains, "CAFE"), ["Café Noir", "Cafe\u{301} Noir"]),
        (.compare(.title, .contains, "é n"), ["Café Noir", "Cafe\u{301} Noir"]),
        (.compare(.title, .contains, "京"), ["東京"]),
        (.compare(.title, .contains, "%"), ["100%"]),
        (.compare(.title, .contains, "' OR 1 --"), []),
        (.compare(.title, .equals, "it's"), ["It’s"]),
        (.all([.kinds([.audio]), .compare(.artist, .contains, "dvorak")]), ["It’s"]),
        (.compare(.artist, .startsWith, "dvo"), ["Dvořák", "Любовь", "It’s"]),
        (.all([.kinds([.album]), .compare(.title, .contains, "ЛЮБ")]), ["Любовь"]),
        (.compare(.track, .greater, "9"), ["It’s"]),
        (.all([.kinds([.audio]), .not(.exists(.album)), .not(.compare(.title, .contains, "noir"))]), ["100%", "東京"]),
        (.all([.kinds([.playlist]), .compare(.title, .contains, "TRIP")]), ["Road trip"]),
    ])
    func searchFinds(filter: Filter, expected: [String]) async throws {
        let shelf = try Shelf([
            "1.mp3": track("Café Noir"), "2.mp3": track("Cafe\u{301} Noir"), "3.mp3": track("東京", number: 2),
            "4.mp3": track("100%"), "5.mp3": track("It’s", by: "Dvořák", on: "Любовь", number: 10),
        ])
        try await shelf.open { library throws in
            try library.playlists.create("Road trip")
            #expect(try await library.search(filter).objects.titles == expected)
        }
    }

    @Test func searchStaysInItsContainerAndSorts() async throws {
        let shelf = try Shelf([
            "in/1.mp3": track("A", by: "Y"), "in/deep/2.mp3": track("B", by: "X"), "in/p.jpg": jpeg(),
            "in2/3.mp3": track("C"),
        ])
        try await shelf.open { library throws in
            let scope = ObjectID.collection(StableID.folder(at: shelf.media + "/in"))
            #expect(try await library.search(.everything, in: scope).objects.titles == ["deep", "A", "B", "p"])
            #expect(
                try await library.search(.kinds([.audio]), in: scope, sort: [SortKey(.artist)]).objects.titles == [
                    "B", "A",
                ])
            #expect(try await library.search(.child(of: scope)).objects.titles == ["deep", "A", "p"])
            #expect(try await library.search(.everything, in: .view(.recent)).total == 4)
            let page = try await library.search(
                .kinds([.audio, .photo]), sort: [SortKey(.title, isAscending: false)], from: 1, count: 2)
            #expect(page.objects.titles == ["C", "B"] && page.total == 4)
            #expect(try await library.browse(.view(.tracks), from: 99).total == 3)
        }
    }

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

    @Test func idsNeverChange() {
        #expect(ObjectID.file(StableID.file(at: "/music/a.mp3")).description == "f3f44b98268c1c709")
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
