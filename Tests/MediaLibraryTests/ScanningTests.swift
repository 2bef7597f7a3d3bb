import FoundationEssentials
import Glibc
import HearthBase
import MediaReading
import TestSupport
import Testing

@testable import MediaLibrary

struct ScanningTests {
    @Test func changesOnDiskAppear() async throws {
        let shelf = try Shelf(["a/1.mp3": track("Old", by: "Gone", on: "Former", genre: "Polka")])
        try await shelf.open { library throws in
            func expect(_ view: LibraryView, _ titles: [String]) async throws {
                try await eventually("\(view) listed \(titles)") { try await library.list(view).titles == titles }
            }
            let before = library.updateID
            try shelf.write("b/c/2.mp3", track("New"))
            try await expect(.recent, ["New", "Old"])
            #expect(library.updateID != before)

            try shelf.write("a/1.mp3", track("Retagged", by: "Now", on: "Latter"))
            try await expect(.albums, ["Latter"])
            #expect(try await library.search(.kinds([.person, .genre])).objects.titles == ["Now"])

            try shelf.write("a/folder.jpg", jpeg())
            try await eventually("the cover showed") { try await library.list(.albums).containers.first?.art != nil }

            rename(shelf.media + "/b", shelf.media + "/a/moved")
            try await eventually("the folder moved") { try await library.list(.folders, "media").titles == ["a"] }
            try shelf.write("a/moved/c/3.mp3", track("Later"))
            try await expect(.tracks, ["Later", "New", "Retagged"])

            try FileManager.default.removeItem(atPath: shelf.media + "/a")
            try await expect(.folders, [])
            #expect(try await library.search(.everything).total == 0)
        }
    }

    @Test func badEntriesAreReportedAndSkipped() async throws {
        let shelf = try Shelf([
            "good.mp3": mp3(), "junk.flac": Array("junk".utf8), "empty.mp3": [], "fake.mkv": [1],
            "cut.jpg": [0xFF, 0xD8],
        ])
        let outside = try shelf.folder.write("private/secret.mp3", mp3())
        for (target, name) in [
            (outside, "out.mp3"), (outside.parentFolder, "out"), (".", "loop"), ("self", "self"),
            ("good.mp3", "in.mp3"),
        ] {
            symlink(target, shelf.media + "/" + name)
        }
        close(creat(Array((shelf.media + "/caf").utf8CString.dropLast()) + [-23, 0], 0o644))
        mkfifo(shelf.media + "/pipe.mp3", 0o644)
        try await shelf.open { library throws in
            #expect(try await library.search(.kinds([.audio, .video, .photo])).objects.titles == ["good"])
            let skipped = try await library.totals().problems.map(\.path.fileName)
            #expect(
                skipped == [
                    "caf\u{FFFD}", "cut.jpg", "empty.mp3", "fake.mkv", "junk.flac", "loop", "out", "out.mp3", "self",
                ])
            try shelf.write("empty.mp3", mp3())
            try await eventually("the mended file showed") { try await library.totals().tracks == 2 }
        }
    }

    @Test func linkSwappedInAfterTheScanIsNotFollowed() throws {
        let shelf = try Shelf(["real/a.mp3": mp3()])
        symlink("real", shelf.media + "/folder")
        symlink("a.mp3", shelf.media + "/real/file.mp3")
        #expect(try OpenFile(shared: shelf.media + "/real/a.mp3").size > 0)
        for name in ["folder/a.mp3", "real/file.mp3"] {
            #expect(throws: Failure.self) { try OpenFile(shared: shelf.media + "/" + name) }
        }
    }

    @Test func missingDiskLosesNothing() async throws {
        let shelf = try Shelf(["a/1.mp3": track("Kept")])
        let (playlist, file) = try await shelf.open { library throws in
            let file = try #require(await library.list(.tracks).files.first).id
            try library.settings.setBookmark(in: file, seconds: 90)
            return (try await library.playlists.create("Mine", items: library.items(in: .file(file))), file)
        }
        rename(shelf.media, shelf.media + "-away")
        try await shelf.open { library throws in
            #expect(try await library.browse(.savedPlaylist(playlist)).total == 0)
            #expect(try await library.totals().problems.map(\.path) == [shelf.media])
            rename(shelf.media + "-away", shelf.media)
            try await eventually("it came back") {
                try await library.list(.playlists, "Mine").map(\.id) == [.file(file)]
            }
            #expect(try library.settings.bookmark(in: file) == 90)
        }
    }

    @Test(arguments: [0, 40_960]) func damagedIndexIsRebuiltWithTheSameIDs(offset: Int) async throws {
        let shelf = try Shelf(
            Dictionary(uniqueKeysWithValues: (0..<300).map { ("\($0).mp3", track("T\($0)", by: "A", on: "B")) }))
        let before = try await shelf.open { try await $0.search(.everything).objects.map(\.id) }
        let index = URL(filePath: shelf.folder.path + "/cache/index.db")
        try await eventually("the index was closed") { access(index.path + "-wal", F_OK) != 0 }
        var bytes = try Data(contentsOf: index)
        bytes.replaceSubrange(offset..<offset + 65_536, with: Data(repeating: 0x55, count: 65_536))
        try bytes.write(to: index)
        #expect(try await shelf.open { try await $0.search(.everything).objects.map(\.id) } == before)
    }

    @Test func foldersAreSharedOnceAndUntilRemoved() async throws {
        let shelf = try Shelf(["inner/1.mp3": mp3(), "2.mp3": mp3()])
        try await shelf.open { library throws in
            let outer = try #require(await library.list(.tracks).files.last).id
            try library.share([shelf.media + "/inner/"])
            try await eventually("the scan ended") { !library.scanStatus.isScanning }
            #expect(try await library.totals().tracks == 2)
            try library.unshare(shelf.media)
            await #expect(throws: Failure.self) { try await library.open(outer) }
            try await eventually("only the inner one was left") { try await library.list(.folders).titles == ["inner"] }
            #expect(try await library.list(.tracks).titles == ["1"])
            #expect(throws: Failure.self) { try library.share([shelf.media + "/2.mp3"]) }

            try library.share([shelf.media])
            try await eventually("the outer one took the inner one in") {
                try await library.list(.folders).titles == ["media"] && !library.scanStatus.isScanning
            }
            #expect(try await library.list(.folders, "media").titles == ["inner", "2"])
        }
    }
}
