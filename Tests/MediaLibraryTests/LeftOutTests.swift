import HearthBase
import MediaModel
import TestSupport
import Testing

@testable import MediaLibrary

struct LeftOutTests {
    @Test func photosBesideAVideoAreNoPackaging() async throws {
        let photos = ["Iceland landscape 03", "Welcome back", "BURST_COVER", "9f3a41cd07", "trip-banner"]
        var files = Dictionary(uniqueKeysWithValues: (photos + ["fanart", "clip-thumb"]).map { ($0 + ".jpg", jpeg()) })
        files["clip.nfo"] = []
        try await Shelf(files).open { library throws in
            #expect(try await Set(library.list(.allPhotos).titles) == Set(photos))
            #expect(try await library.totals().leftOut.map(\.count) == [2])
        }
    }

    @Test func onlyLitterIsHiddenAndAllThatIsLeftOutIsCounted() async throws {
        let listed = ["...And Then Rain/a.mp3", ".38 Special/b.mp3", ".hack/c.mp3", "...Later.mp3", "home/d.mp3"]
        let litter = [
            "._a.mp3", ".Trash-1000/a.mp3", "@eaDir/a.mp3", "x/.DS_Store", "home/.bashrc", "home/.game/a.mp3",
        ]
        var files = Dictionary(uniqueKeysWithValues: (listed + litter).map { ($0, mp3()) })
        for name in ["rip.log", "x/rip.LOG", "notes.txt", "README", "a.srt", "bad.flac", "x/bad.flac"] {
            files[name] = Array("junk".utf8)
        }
        let shelf = try Shelf(files)
        try await shelf.open { library throws in
            #expect(try await library.list(.tracks).titles == ["...Later", "a", "b", "c", "d"])
            #expect(
                try await library.totals().leftOut == [
                    .init(reason: "It is damaged, or is not the FLAC file that its name says.", count: 2),
                    .init(reason: "Not named as a kind of media (2 .log, 1 .txt, 1 other).", count: 4),
                    .init(reason: "A system's own files and folders, such as .DS_Store and bins.", count: 6),
                ])
            #expect(try await library.totals().summary == "The library has 5 tracks, 0 videos and 0 photos; 2 skipped.")
            try shelf.write("home/.newer/a.mp3", mp3())
            try await eventually("it was counted") { try await library.totals().leftOut.last?.count == 7 }
            #expect(try await library.totals().tracks == 5)
        }
    }
}
