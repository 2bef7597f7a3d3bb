import Testing

@testable import MediaLibrary
@testable import MediaReading

struct ViewTests {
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
            #expect(try await library.list(.music).containers.map(\.childCount) == [3, 2, 2, 2, 1, 4])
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

    /// The app lays the one list out under the other's headings.
    @Test func theNewestPhotosFirstAgreeWithTheMonthsAndTheirCounts() async throws {
        let times = [
            "2019:07:31 23:59:59", "2019:08:01 00:00:00", "2019:10:01 00:00:00", "2019:08:15 10:00:00",
            "0000:00:00 00:00:00", "1999:12:31 10:00:00", "2099:01:01 10:00:00", nil, nil,
        ]
        let shelf = try Shelf(Dictionary(times.enumerated().map { ("\($0).jpg", jpeg(taken: $1)) }) { $1 })
        try await shelf.open { library throws in
            let months = try await library.list(.photos).containers.dropFirst()
            let photos = try await library.browse(.view(.allPhotos), sort: [SortKey(.date, isAscending: false)]).objects
            #expect(photos.count == times.count)
            #expect(
                photos.files.map { $0.album.map(ObjectID.collection) }
                    == months.flatMap { repeatElement($0.id, count: $0.childCount) })
        }
    }

    @Test func idsNeverChange() {
        #expect(ObjectID.file(StableID.file(at: "/music/a.mp3")).description == "f3f44b98268c1c709")
    }
}
