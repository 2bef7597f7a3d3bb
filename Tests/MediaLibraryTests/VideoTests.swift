import FoundationEssentials
import HearthBase
import HearthNet
import TestSupport
import Testing

@testable import MediaLibrary
@testable import MediaReading

struct VideoTests {
    @Test(
        arguments: [
            ("Harbour S01E02", "Harbour", 1, 2), ("harbour.s1e2.The.Storm.720p.HDTV.x264-GRP", "harbour", 1, 2),
            ("Harbour - 1x02 - Storm", "Harbour", 1, 2), ("Harbour_S01_E02", "Harbour", 1, 2), ("S12E345", "", 12, 345),
            ("Harbour Season 2 Episode 3", "Harbour", 2, 3), ("Harbour (2005) S01E02E03", "Harbour", 1, 2),
            ("[Group] Harbour (1080p) S01E06", "Harbour", 1, 6), ("Holiday 1920x1080", "Holiday 1920x1080", nil, nil),
            ("Trucks 4x4", "Trucks 4x4", nil, nil),
            ("Classes01e2", "Classes01e2", nil, nil),
        ] as [(String, String, Int?, Int?)])
    func episodes(stem: String, title: String, season: Int?, number: Int?) {
        let name = VideoName(stem)
        #expect(name.title == title)
        #expect([name.episode?.season, name.episode?.number] == [season, number])
    }

    @Test(arguments: [
        ("Night Ferry (1999)", "Night Ferry (1999)"), ("Night.Ferry.1999.1080p.BluRay", "Night Ferry (1999)"),
        ("Night Ferry [1999] - Long Cut", "Night Ferry (1999)"), ("1917 (2019)", "1917 (2019)"),
        ("Runner.2049.2017.2160p", "Runner 2049 (2017)"), ("Gale.2001", "Gale (2001)"), ("Holiday 2019", nil),
        ("VID_20190304_120000", nil),
        ("trip.2019.07.04", nil),
    ])
    func films(stem: String, expected: String?) {
        let name = VideoName(stem)
        #expect(name.year.map { _ in name.titleAndYear } == expected)
    }

    private static let notes = """
        <?xml version="1.0" encoding="UTF-8" standalone="yes" ?>
        <movie>
          <title>Café &amp; Quay</title>
          <year>1999</year>
          <plot>Two ferrymen argue through a long winter about who should take the café on the quay.</plot>
        </movie>
        """

    private static let spellings: [[UInt8]] = [
        Array(notes.utf8), [0xEF, 0xBB, 0xBF] + ("\n" + notes).replacing("\n", with: "\r\n").utf8,
        [0xFF, 0xFE] + notes.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] },
        notes.unicodeScalars.map { UInt8($0.value) },
        Array((notes + "\nhttps://example.org/title?a=1&b=2\n").utf8), Array(notes.replacing("&amp;", with: "&").utf8),
        Array(("<!-- made by a <movie> manager -->" + notes).utf8),
        Array(notes.replacing("movie>", with: "Movie>").utf8),
    ]

    @Test(arguments: spellings.indices) func notesReadAlikeHoweverTheyAreSaved(number: Int) throws {
        let nfo = try #require(try NFO(Self.spellings[number]))
        #expect([nfo.title, nfo.date] == ["Café & Quay", "1999-01-01"])
    }

    @Test func notesAreReadInTheEncodingThatTheyDeclare() throws {
        let bytes =
            Array("<?xml version='1.0' encoding='ISO-8859-2'?><movie><title>".utf8) + [0xA3, 0xF3, 0x64, 0xBC]
            + "</title></movie>".utf8
        #expect(try NFO(bytes)?.title == "Łódź")
    }

    @Test(arguments: [
        ("Lost (2004)/Season 1/Lost.S01E02.720p/abc123", "Lost (2004) 1 2"),
        ("Harbour/Season 2/Disc 1/S02E01", "Harbour 2 1"),
        ("Harbour/Season Three/E01", "Harbour 3 1"), ("Harbour/Season 1/Harbour - 104 - Title", "Harbour 1 4"),
        ("Harbour/Harbour (1963) S01E01", "Harbour (1963) 1 1"), ("Extras/Extras S01E01", "Extras 1 1"),
        ("x/Harbour.S01E03.The.Trailer", "Harbour 1 3"), ("x/Harbour.S01E03.sample", nil),
        ("Galaxy S10/01 birthday", nil),
    ])
    func episodesByTheirFolders(name: String, expected: String?) throws {
        let shelf = try Shelf([name + ".mkv": [0]])
        let folder = (shelf.media + "/" + name).parentFolder
        let videos = VideoFolder(
            folder, entries: FolderListing.entries(in: folder), companions: Companions(listing: folder),
            rules: ScanRules(roots: [shelf.media]))
        #expect(
            videos.identity(of: name.fileName + ".mkv").episode.map { "\($0.seriesTitle) \($0.season) \($0.number)" }
                == expected)
    }

    @Test func aReleaseGroupsNotesAreNoFault() throws {
        #expect(try NFO([0xDB, 0xDB, 0xB0] + "<< GRP presents >>\r\nSource: disc".utf8) == nil)
    }

    private func film(title: String? = nil, codec: String = "mpeg4", source: String = "color=s=32x32:d=0.2")
        async throws -> [UInt8]
    {
        let folder = try TemporaryFolder()
        let path = folder.path + "/a.mkv"
        let tags = title.map { ["-metadata", "title=" + $0] } ?? []
        _ = try await ChildProcess.run(
            ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-c", codec] + tags + [path], timeout: .seconds(60))
        return Array(try Data(contentsOf: URL(filePath: path)))
    }

    private func probed(_ library: Library) async throws {
        try await eventually("all were probed") {
            try await library.list(.videos).files.allSatisfy { $0.details.width != nil }
        }
    }

    @Test func videosAreSortedIntoFilmsAndSeries() async throws {
        let video = try await film(title: "Encoded by Someone")
        let names = [
            "TV/Harbour/Season 1/Harbour S01E10", "TV/Harbour/Season 1/02 - The Storm", "TV/Harbour/Season 10/H 10x01",
            "TV/Harbour/Specials/Harbour S00E01", "Downloads/harbour.s02e01.720p", "TV/Harbour (2019)/Harbour S01E01",
            "Night Ferry (1999)/movie", "Night Ferry (1999)/movie-trailer", "Downloads/Gale.2001.720p",
            "Downloads/Gale.2001.1080p", "Movies/Undated", "Movies/IMG_0001", "Trip (2019)/One", "Trip (2019)/Two",
        ]
        try await Shelf(Dictionary(uniqueKeysWithValues: names.map { ($0 + ".mkv", video) })).open { library throws in
            try await probed(library)
            #expect(
                try await library.list(.films).titles.sorted() == [
                    "Gale.2001.1080p", "Gale.2001.720p", "Night Ferry (1999)", "Undated",
                ])
            #expect(try await library.list(.series).titles == ["Harbour", "Harbour (2019)"])
            #expect(
                try await library.list(.series, "Harbour").titles == ["Season 1", "Season 2", "Season 10", "Specials"])
            #expect(
                try await library.list(.series, "Harbour", "Season 1").titles == [
                    "Harbour S01E02 - The Storm", "Harbour S01E10",
                ])
            let all = try await library.list(.videos).titles
            #expect(Set(all).count == names.count)
            #expect(!all.contains("Encoded by Someone"))
        }
    }

    @Test func anEmbeddedTitleShowsUntilItWouldHideANamesake() async throws {
        let video = try await film(title: "Our Wedding")
        let shelf = try Shelf(["tape1.mkv": video])
        try await shelf.open { library throws in
            try await eventually("it had its title") { try await library.list(.videos).titles == ["Our Wedding"] }
            try shelf.write("tape2.mkv", video)
            try await eventually("both had their names") {
                try await library.list(.videos).titles == ["tape1", "tape2"]
            }
            try FileManager.default.removeItem(atPath: shelf.media + "/tape1.mkv")
            try await eventually("it had its title") { try await library.list(.videos).titles == ["Our Wedding"] }
        }
        #expect(
            StreamProbe.titles(ofFiles: [("/a.mkv", "X"), ("/b.mkv", "X"), ("/c.mkv", "Y"), ("/S01E01.mkv", "Z")]) == [
                nil, nil, "Y", nil,
            ])
    }

    @Test func kodisFilesNameThemAndGiveThemPosters() async throws {
        let video = try await film()
        let shelf = try Shelf([
            "f/x.mkv": video, "f/movie.nfo": Array(Self.notes.utf8), "f/poster.jpg": jpeg(), "f/fanart.jpg": jpeg(),
            "h/Season 1/a.mkv": video, "h/poster.jpg": jpeg(), "h/season01-poster.jpg": jpeg(),
            "h/Season 1/a.nfo": Array(
                "<episodedetails><title>Storm</title><season>1</season><episode>4</episode></episodedetails>".utf8),
        ])
        func id(_ name: String) -> Int { StableID.file(at: shelf.media + "/" + name) }
        try await shelf.open { library throws in
            let film = try #require(await library.list(.films).files.first)
            #expect([film.title, film.details.date] == ["Café & Quay", "1999-01-01"])
            #expect(film.art == id("f/poster.jpg"))
            #expect(try await library.list(.allPhotos).isEmpty)
            try shelf.write("h/tvshow.nfo", Array("<tvshow><title>Harbour</title></tvshow>".utf8))
            try await eventually("the series had its name") { try await library.list(.series).titles == ["Harbour"] }
            #expect(try await library.list(.series).containers.map(\.art) == [id("h/poster.jpg")])
            #expect(try await library.list(.series, "Harbour").containers.map(\.art) == [id("h/season01-poster.jpg")])
            #expect(try await library.list(.series, "Harbour", "Season 1").files.map(\.details.track) == [4])
            try shelf.write("h S02E01.mkv", video)
            try await eventually("a stray episode joined") { try await library.list(.series, "Harbour").count == 2 }
            try FileManager.default.removeItem(atPath: shelf.media + "/h S02E01.mkv")
            try FileManager.default.removeItem(atPath: shelf.media + "/h")
            try await eventually("the series went") { try await library.search(.kinds([.series, .season])).total == 0 }
        }
    }

    @Test func aVideoWithoutAPictureIsATrack() async throws {
        try await Shelf(["talk.mkv": film(title: "A Talk", codec: "flac", source: "sine=d=0.2")]).open {
            library throws in
            try await eventually("it became a track") { try await library.list(.tracks).titles == ["A Talk"] }
            #expect(try await library.list(.videos).isEmpty)
        }
    }
}
