import Testing

@testable import MediaLibrary

@Suite struct DrawTests {
    @Test func songsAreDrawnFromAnArtistAGenreOrEverything() async throws {
        let files = (1...30).map { number in
            let (artist, genre) = number <= 20 ? ("Anna", "Folk") : ("Zed", "Jazz")
            return ("\(artist)/\(number).mp3", track("\(artist) \(number)", by: artist, on: artist, genre: genre))
        }
        try await Shelf(Dictionary(files) { $1 }).open { library throws in
            func draw(_ count: Int, from id: ObjectID) async throws -> Set<String>? {
                guard let ids = try await library.draw(count, from: id) else { return nil }
                return Set(try await library.objects(ids).titles)
            }
            for view in [LibraryView.artists, .genres] {
                let annas = try await draw(15, from: library.list(view)[0].id)
                #expect(annas?.count { $0.hasPrefix("Anna") } == 15)
            }
            let (first, second) = (try await draw(15, from: .view(.tracks)), try await draw(15, from: .view(.music)))
            #expect(first?.count == 15 && second?.count == 15 && first != second)
            #expect(try await draw(30, from: .view(.tracks)) == nil)
            #expect(try await draw(5, from: library.list(.albums)[0].id) == nil)
        }
    }
}
