import Glibc
import HearthBase
import HearthNet
import MediaModel
import TestSupport
import Testing

@testable import MediaLibrary
@testable import MediaReading

struct CueSheetTests {
    private static let plain = """
        REM GENRE Folk
        REM DATE 1999
        PERFORMER "Zoë Vale"
        TITLE "Night Ferry"
        FILE "image.wav" WAVE
          TRACK 01 AUDIO
            TITLE "The "Quay" at Dawn"
            INDEX 01 00:00:00
          TRACK 02 AUDIO
            TITLE "Lantern"
            PERFORMER "Bo Reed"
            INDEX 00 00:02:00
            INDEX 01 00:03:15

        """

    private static let spellings: [[UInt8]] = [
        Array(plain.utf8), [0xEF, 0xBB, 0xBF] + plain.replacing("\n", with: "\r\n").utf8,
        [0xFF, 0xFE] + plain.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] },
        plain.unicodeScalars.map { UInt8($0.value) }, Array(plain.replacing("\n", with: " \r\r").utf8),
        Array(
            plain.replacing("  ", with: "\t").replacing("TITLE ", with: "title\t").replacing("INDEX 0", with: "Index ")
                .utf8),
        Array(
            plain.replacing("\"Lantern\"", with: "Lantern").replacing("\"image.wav\"", with: "D:\\Rips\\image.wav").utf8
        ),
        Array(plain.replacing("\"Night Ferry\"", with: "“Night Ferry”").trimmed.utf8),
    ]

    @Test(arguments: spellings.indices) func readsAlikeHoweverItIsSaved(number: Int) throws {
        let sheet = try CueSheet(Self.spellings[number])
        #expect(
            [sheet.title, sheet.performer, sheet.genre, sheet.date] == [
                "Night Ferry", "Zoë Vale", "Folk", "1999-01-01",
            ])
        let parts = [
            Part(number: 1, start: 0, title: "The \"Quay\" at Dawn"),
            Part(number: 2, start: 3.2, title: "Lantern", artist: "Bo Reed"),
        ]
        #expect(sheet.files == [.init(name: "image.wav", parts: parts)])
    }

    @Test(arguments: [
        ("00:03:15", "3.15", "Line 13 has the time \"3.15\", which is not MM:SS:FF."),
        ("00:03:15", "00:00:00", "Track 2 does not begin after the one before it."),
        ("AUDIO", "MODE1/2352", "It lists no tracks of sound."),
    ])
    func aBadSheetIsNamedAndItsImageStays(right: String, wrong: String, reason: String) async throws {
        let shelf = try Shelf(["image.flac": flac(), "image.cue": Array(Self.plain.replacing(right, with: wrong).utf8)])
        try await shelf.open { library throws in
            #expect(try await library.totals().problems == [.init(path: shelf.media + "/image.cue", reason: reason)])
            #expect(try await library.list(.tracks).titles == ["image"])
        }
    }

    @Test(arguments: [
        ["image.flac", "x.cue"], ["IMAGE.FLAC", "x.cue"], ["renamed.flac", "x.cue"],
        ["new.flac", "new.flac.cue", "other.flac"],
    ])
    func anImageIsItsTracks(names: [String]) async throws {
        var files = Dictionary(uniqueKeysWithValues: names.map { ($0, flac(["TITLE=Other"])) })
        files[names[1]] = Array(Self.plain.utf8)
        let shelf = try Shelf(files)
        try await shelf.open { library throws in
            let tracks = try await library.list(.albumArtists, "Zoë Vale", "Night Ferry").files
            #expect(tracks.map(\.excerpt?.description) == ["0-141120-44100-2-16", "141120-299880-44100-2-16"])
            #expect(tracks.map(\.details.artist) == ["Zoë Vale", "Bo Reed"])
            #expect(try await library.list(.folders, "media").count == names.count)
            let image = shelf.media + "/" + names[0]
            #expect(try await library.open(StableID.file(at: image)).entry.excerpt == nil)

            let items = try await library.items(in: .file(tracks[1].id))
            #expect(items.map(\.location) == [image + "#2"])
            let playlist = try library.playlists.create("Mine", items: items)
            #expect(try await library.browse(.savedPlaylist(playlist)).objects.titles == ["Lantern"])
            #expect(try await LocalMedia.expand([image + "#2"]).map(\.file?.excerpt) == [tracks[1].excerpt])
            #expect(
                try await LocalMedia.expand([shelf.media + "/" + names[1]]).map(\.file?.title) == tracks.map(\.title))
        }
    }

    @Test func aChangeToTheSheetShows() async throws {
        let shelf = try Shelf(["image.flac": flac(), "image.cue": Array(Self.plain.utf8)])
        try await shelf.open { library throws in
            try shelf.write("image.cue", Array(Self.plain.replacing("Lantern", with: "Beacon").utf8))
            try await eventually("it was renamed") { try await library.list(.tracks).titles.contains("Beacon") }
            #expect(try await library.totals().tracks == 2)
            unlink(shelf.media + "/image.cue")
            try await eventually("it was whole") {
                try await library.search(.everything).objects.titles == ["media", "image"]
            }
        }
    }

    @Test func aSheetInsideCountsToo() async throws {
        let shelf = try Shelf(["image.flac": flac(["CUESHEET=" + Self.plain, "ALBUMARTIST=The Tag"])])
        #expect(
            try await shelf.open { try await $0.list(.albumArtists, "The Tag", "Night Ferry").titles.last } == "Lantern"
        )
    }

    @Test func aSheetOfSeveralFilesNamesThoseWithoutTags() async throws {
        let sheet = Self.plain.replacing("    INDEX 01 00:03:15", with: "FILE \"two.wav\" WAVE\nINDEX 01 00:00:00")
        let shelf = try Shelf(["image.flac": flac(["TITLE=Tagged"]), "two.flac": flac(), "a.cue": Array(sheet.utf8)])
        let tracks = try await shelf.open { try await $0.list(.albums, "Night Ferry").files }
        #expect(tracks.map(\.title) == ["Tagged", "Lantern"])
        #expect(tracks.allSatisfy { $0.excerpt == nil })
    }

    @Test func twoImagesOfOneAlbumFollowEachOther() async throws {
        var files: [String: [UInt8]] = [:]
        for name in ["a", "b"] {
            files[name + ".flac"] = flac()
            files[name + ".cue"] = Array(Self.plain.replacing("Lantern", with: name).utf8)
        }
        let titles = try await Shelf(files).open { try await $0.list(.albums, "Night Ferry").titles }
        #expect(titles.map { $0.prefix(3) } == ["The", "a", "The", "b"])
    }

    @Test func aTrackThatKeptTheSheetOfItsImageIsNotCut() async throws {
        let shelf = try Shelf(["1.flac": flac(["TITLE=Own", "CUESHEET=" + Self.plain], seconds: 3)])
        let tracks = try await shelf.open { try await $0.list(.tracks).files }
        #expect(tracks.map { [$0.title, $0.details.artist] } == [["Own", nil]])
    }

    @Test func aFoldersEncodingHoldsForSheetsThatAreNotUnicode() throws {
        let sheet = Array("TITLE ".utf8) + [0xC4, 0xE0] + "\nTRACK 1 AUDIO\nINDEX 1 0:0:0".utf8
        #expect(try CueSheet(sheet, encoding: "windows-1251").title == "Да")
        for spelling in Self.spellings.prefix(3) {
            #expect(try CueSheet(spelling, encoding: "windows-1251").performer == "Zoë Vale")
        }
    }

    @Test(arguments: [
        ("WINDOWS-1251", "Северный ветер", "Тихий вечер над рекой"),
        ("WINDOWS-1250", "Zespół Żółty", "Najlepsze piosenki: Droga do domu, Świt nad rzeką"),
        ("WINDOWS-1253", "Βόρειος άνεμος", "Τα καλύτερα τραγούδια"), ("SHIFT_JIS", "北の風バンド", "こんにちは、静かな夜"),
        ("WINDOWS-1252", "Björk", "Don’t Go"), ("WINDOWS-1252", "Ana", "Café"),
    ])
    func aSheetInACodePageIsReadAndTheGuessIsNamed(encoding: String, artist: String, title: String) async throws {
        let folder = try TemporaryFolder()
        let path = try folder.write(
            "a.cue", Self.plain.replacing("Zoë Vale", with: artist).replacing("Night Ferry", with: title).utf8)
        let sheet = try CueSheet(
            try await ChildProcess.run(["iconv", "-f", "UTF-8", "-t", encoding, path], timeout: .seconds(60)))
        #expect([sheet.performer, sheet.title] == [artist, title])
        #expect(sheet.encodingAdvice?.hasPrefix("The cue sheet was read as ") == true)
    }

    @Test func soundBeforeTheFirstTrackIsKept() throws {
        let sheet = try CueSheet(
            Array(Self.plain.replacing("00:00:00", with: "01:00:00").replacing("00:03:15", with: "02:00:00").utf8))
        #expect(sheet.files[0].parts.map(\.start) == [0, 60, 120])
    }
}
