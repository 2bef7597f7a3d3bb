import Testing

@testable import MediaLibrary

struct AlbumTests {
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
}
