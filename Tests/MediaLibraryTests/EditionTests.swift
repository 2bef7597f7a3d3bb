import Glibc
import HearthBase
import TestSupport
import Testing

@testable import MediaLibrary
@testable import MediaReading

struct EditionTests {
    private static func song(
        _ title: String, _ number: Int, year: String? = nil, disc: Int? = nil, release: String? = nil,
        of owner: String = "A"
    ) -> [UInt8] {
        mp3([
            "TIT2": title, "TALB": "Tides", "TPE2": owner, "TRCK": "\(number)", "TDRC": year,
            "TPOS": disc.map(String.init),
            "TXXX": release.map { "MusicBrainz Album Id\0" + $0 },
        ])
    }

    private static let long = "Symphony in D minor, with a very long name: "
    private static let cases: [([String: [UInt8]], [String])] = [
        // By their years, their songs or their releases.
        (["x/1.mp3": song("Ebb", 1, year: "1994"), "y/1.mp3": song("Ebb", 1, year: "2008")], ["Ebb", "Ebb"]),
        (["x/1.mp3": song("Ebb", 1, year: "1994"), "y/5.mp3": song("Flow", 5, year: "2008")], ["Ebb", "Flow"]),
        (["x/1.mp3": song("Ebb", 1), "y/1.mp3": song("Flow", 1)], ["Ebb", "Flow"]),
        (["1.mp3": song("Ebb", 1, release: "a"), "2.mp3": song("Flow", 2, release: "b")], ["Ebb", "Flow"]),
        (["a.mp3": song("Ebb", 1, year: "1994"), "b.mp3": song("Flow", 1, year: "2008")], ["Ebb", "Flow"]),
        // These are one album each.
        (["1.mp3": song("Ebb", 1, year: "1994"), "2.mp3": song("Flow", 2, year: "2008")], ["Ebb Flow"]),
        (
            ["x/1.mp3": song("Ebb", 1, year: "1994", disc: 1), "y/1.mp3": song("Flow", 1, year: "1995", disc: 2)],
            ["Ebb Flow"]
        ),
        (
            [
                "x/1.mp3": song("Ebb", 1, year: "1964", of: "Various Artists"),
                "y/2.mp3": song("Flow", 2, year: "1971", of: "Various Artists"),
            ],
            ["Ebb Flow"]
        ),
        (
            [
                "Tides/Blue/1.mp3": song("Ebb", 1), "Tides/Blue/2.mp3": song("Neap", 2),
                "Tides/Red/1.mp3": song("Flow", 1),
            ], ["Ebb Neap Flow"]
        ),
        (["Tides/Tides Part 1/1.mp3": song("Ebb", 1), "Tides/Tides Part 2/1.mp3": song("Flow", 1)], ["Ebb Flow"]),
        (["x/1.mp3": song("Ebb", 1, year: "1970"), "y/2.mp3": song("Flow", 2, year: "1980")], ["Ebb Flow"]),
        (
            [
                "a.mp3": song("Ebb", 1, year: "1970"), "b.mp3": song("Flow", 2, year: "1980"),
                "c.mp3": song("Neap", 2, year: "1990"),
            ], ["Ebb Flow Neap"]
        ),
        // Titles that differ only at their ends are two songs.
        (["x/1.mp3": song(long + "A", 1), "y/1.mp3": song(long + "B", 1)], [long + "A", long + "B"]),
        // A stray copy of a song is that song.
        (
            ["x/1.mp3": song("Ebb", 1), "x/2.mp3": song("Flow", 2), "best/1.mp3": song("EBB!", 1, year: "1994")],
            ["ebb flow"]
        ),
    ]

    @Test(arguments: cases.indices) func albumsWithOneTitle(number: Int) async throws {
        let (files, expected) = Self.cases[number]
        try await Shelf(files).open { library throws in
            var albums: [String] = []
            for album in try await library.list(.albums) {
                albums.append(try await library.browse(album.id).objects.titles.joined(separator: " "))
            }
            #expect(albums.map { $0.lowercased().filter { $0 != "!" } }.sorted() == expected.map { $0.lowercased() })
        }
    }

    @Test func anAlbumKeepsItsIdAsNamesakesComeAndGo() async throws {
        let shelf = try Shelf(["first/1.mp3": Self.song("Ebb", 1, year: "1994")])
        try await shelf.open { library throws in
            let first = try #require(await library.list(.albums).first).id
            try shelf.write("older/1.mp3", Self.song("Flow", 1, year: "1990"))
            try await eventually("there were two") { try await library.list(.albums).count == 2 }
            #expect(try await library.browse(first).objects.titles == ["Ebb"])
            let second = try await library.list(.albums).map(\.id).filter { $0 != first }
            unlink(shelf.media + "/first/1.mp3")
            try await eventually("one was left") { try await library.list(.albums).map(\.id) == second }
        }
    }

    @Test(arguments: ["mp3/", "flac/"]) func aSongInTwoFormatsIsListedOnce(lossyFolder: String) async throws {
        let shelf = try Shelf([
            "flac/1.flac": flac(["TITLE=Ebb", "ALBUM=Tides", "ARTIST=A", "TRACKNUMBER=1"], seconds: 1),
            lossyFolder + "1.mp3": track("Ebb", by: "A", on: "Tides", number: 1),
            lossyFolder + "2.mp3": track("Only Here", by: "A", on: "Tides", number: 2),
        ])
        try await shelf.open { library throws in
            let songs = try await library.list(.albums, "Tides").files
            #expect(songs.map { ([$0] + $0.otherForms).map(\.type.fileExtension) } == [["flac", "mp3"], ["mp3"]])
            #expect(try await library.list(.tracks).titles == ["Ebb", "Only Here"])
            #expect(
                try await library.list(.folders, "media", String(lossyFolder.dropLast())).titles == [
                    "Ebb", "Only Here",
                ])
            let lossy = StableID.file(at: "\(shelf.media)/\(lossyFolder)1.mp3")
            #expect(try await library.open(lossy).entry.title == "Ebb")
            let played = try await LocalMedia.expand([shelf.media + "/flac"]).compactMap(\.file?.path.fileName)
            #expect(played.filter { $0.hasPrefix("1") } == ["1.flac"])

            unlink(shelf.media + "/flac/1.flac")
            try await eventually("the MP3 took its place") {
                try await library.list(.albums, "Tides").first?.id == .file(lossy)
            }
        }
    }

    @Test(arguments: [
        (["Tides/Disc One", "Tides/Disc Two"], true), (["Tides/Night", "Tides/Day"], true), (["Tides/Bonus"], true),
        (["1994/1", "1994/2"], true), (["A/Tides"], false), (["A/Tides [one]", "A/Tides [two]"], false),
        (["Wall/Tides 1", "Wall/Tides 2"], true), (["Tides/FLAC/CD1", "Tides/FLAC/CD2"], true),
    ])
    func theCoverAboveIsTheAlbumsAndNotTheArtists(folders: [String], isTaken: Bool) async throws {
        let shelf = try Shelf(
            Dictionary(
                uniqueKeysWithValues: folders.enumerated().map { ("\($1)/1.mp3", Self.song("T\($0)", 1, disc: $0 + 1)) }
            ))
        let cover = folders[0].pathComponents[0] + "/folder.jpg"
        try await shelf.open { library throws in
            try shelf.write(cover, jpeg())
            let id = StableID.file(at: shelf.media + "/" + cover)
            try await eventually("the cover was seen") {
                try await library.list(.folders, "media").containers.first?.art == id
            }
            try await eventually("the album had its answer") {
                try await library.list(.albums).containers.map(\.art) + library.list(.tracks).files.map(\.art)
                    == Array(repeating: isTaken ? id : nil, count: folders.count + 1)
            }
        }
    }

    @Test func theFrontCoverComesBeforeAnyOtherPicture() async throws {
        let comments = [4, 3].map { "METADATA_BLOCK_PICTURE=" + flacPicture(type: $0).base64 }
        let shelf = try Shelf([
            "a/1.flac": flac(["TITLE=Back inside"], pictureType: 4), "a/Tides - Front.jpg": jpeg(),
            "a/Tides - Back.jpg": jpeg(),
            "b/1.flac": flac(["TITLE=Front inside"], pictureType: 3), "b/cover.jpg": jpeg(),
            "c/1.flac": flac(["TITLE=Nothing"]), "c/cover.jpg": [],
            "d/1.flac": flac(["TITLE=Only the back"], pictureType: 4),
            "e/1.flac": flac(["TITLE=Scanned"]), "e/Scans/front.jpg": jpeg(),
            "f/1.flac": flac(["TITLE=With pictures as comments"] + comments), "f/cover.jpg": jpeg(),
        ])
        try await shelf.open { library throws in
            let expected = ["a/Tides - Front.jpg", "b/1.flac", nil, "d/1.flac", "e/Scans/front.jpg", "f/1.flac"]
            #expect(
                try await library.list(.tracks).files.map(\.art)
                    == expected.map { $0.map { StableID.file(at: shelf.media + "/" + $0) } })
            #expect(try await library.list(.allPhotos).isEmpty)
        }
    }
}
