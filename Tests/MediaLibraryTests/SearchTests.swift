import Testing

@testable import MediaLibrary

struct SearchTests {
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
}
