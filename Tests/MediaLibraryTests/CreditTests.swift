import Glibc
import HearthBase
import HearthStore
import TestSupport
import Testing

@testable import MediaLibrary
@testable import MediaReading

struct CreditTests {
    @Test func aTrackIsFoundUnderEachOfItsNames() async throws {
        let shelf = try Shelf([
            "duo/1.mp3": mp3(["TIT2": "Duet", "TPE1": "Ana\0Bo", "TALB": "Duo", "TCON": "Jazz\0Soul", "TCOM": "Cy; Di"]
            ),
            "solo.mp3": track("Solo", by: "Bo", genre: "Jazz"),
        ])
        try await shelf.open { library throws in
            #expect(try await library.list(.artists).titles == ["Ana", "Bo"])
            #expect(try await library.list(.albumArtists).titles == ["Ana", "Bo"])
            #expect(try await library.list(.artists, "Bo").titles == ["Duo", "Solo"])
            #expect(try await library.list(.genres).titles == ["Jazz", "Soul"])
            #expect(try await library.list(.genres, "Soul", "Duo").titles == ["Duet"])
            #expect(try await library.list(.composers, "Di").titles == ["Duet"])
            let byBo = Filter.all([.kinds([.audio]), .compare(.artist, .equals, "bo")])
            #expect(try await library.search(byBo).objects.titles == ["Duet", "Solo"])
            #expect(try await library.search(.kinds([.person])).objects.titles == ["Ana", "Bo", "Cy", "Di"])
            // The id that the pair had as one name.
            let pair = ObjectID.collection(StableID.collection(.person, key: "ana, bo"))
            #expect(try await library.browse(pair).objects.titles == ["Duo"])

            unlink(shelf.media + "/duo/1.mp3")
            try await eventually("the duet's names went") {
                try await library.search(.kinds([.person, .genre, .album])).objects.titles == ["Bo", "Jazz"]
            }
        }
    }

    @Test func retaggingUndoesWhatTheOldTagsSaid() async throws {
        let shelf = try Shelf([
            "1.mp3": mp3(["TPE1": "Earth\0Wind"]), "2.mp3": mp3(["TPE1": "Zed", "TSOP": "Baker"]),
        ])
        try await shelf.open { library throws in
            #expect(try await library.list(.artists).titles == ["Zed", "Earth", "Wind"])
            try shelf.write("1.mp3", mp3(["TPE1": "Earth, Wind"]))
            try shelf.write("2.mp3", mp3(["TPE1": "Zed"]))
            try await eventually("it was undone") { try await library.list(.artists).titles == ["Earth, Wind", "Zed"] }
        }
    }

    @Test func albumArtistsLeaveOutGuests() async throws {
        let shelf = try Shelf([
            "1.mp3": track("One", by: "Ana feat. Bo", on: "Guests", of: "Ana"), "2.mp3": track("Loose", by: "Cy"),
        ])
        #expect(try await shelf.open { try await $0.list(.albumArtists).titles } == ["Ana"])
    }

    @Test func sortNamesAndOriginalYearsGiveTheOrder() async throws {
        let shelf = try Shelf([
            "a/1.mp3": mp3([
                "TIT2": "A Wave", "TSOT": "Wave", "TPE1": "Zed Baker", "TALB": "A Reissue", "TSOA": "Reissue",
                "TDRC": "2008", "TDOR": "1971",
            ]),
            "b/1.mp3": mp3(["TIT2": "Gale", "TPE1": "Zed Baker", "TSOP": "Baker, Zed", "TALB": "Later", "TDRC": "1980"]
            ),
            "c/1.mp3": track("Mist", by: "Mira"),
        ])
        try await shelf.open { library throws in
            #expect(try await library.list(.artists).titles == ["Zed Baker", "Mira"])
            #expect(try await library.list(.albums).titles == ["Later", "A Reissue"])
            #expect(try await library.list(.tracks).titles == ["Gale", "Mist", "A Wave"])
            #expect(try await library.list(.artists, "Zed Baker").titles == ["A Reissue", "Later"])
        }
    }

    @Test func audiobooksAreApartFromMusic() async throws {
        let shelf = try Shelf([
            "Audiobooks/The Quay/CD2/Part 10.mp3": mp3(["TPE1": "Author"]),
            "Audiobooks/The Quay/CD1/Part 2.mp3": mp3(["TPE1": "Author"]),
            "mixed/read.mp3": track("Opening", by: "Singer", on: "Memoir", genre: "Hörbuch"),
            "mixed/sung.mp3": track("Song", by: "Singer", on: "Songs", genre: "Pop"),
        ])
        try await shelf.open { library throws in
            #expect(try await library.list(.audiobooks).titles == ["Memoir", "The Quay"])
            #expect(try await library.list(.audiobooks, "The Quay").titles == ["Part 2", "Part 10"])
            for (view, title) in [LibraryView.tracks: "Song", .albums: "Songs", .artists: "Singer", .genres: "Pop"] {
                #expect(try await library.list(view).titles == [title])
            }
            #expect(
                try await library.search(.compare(.artist, .contains, "auth")).objects.titles == [
                    "The Quay", "Part 10", "Part 2",
                ])
            #expect(
                try await library.totals().summary == "The library has 1 track, 2 audiobooks, 0 videos and 0 photos.")
        }
    }
}
