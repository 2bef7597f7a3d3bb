import MediaModel
import Testing

@testable import MediaLibrary

@Suite struct InitialTests {
    private let shelf: Shelf

    init() throws {
        let albums = [
            ("10 Songs", "Zed"), ("apple", "Émile"), ("Ärger", "Émile"), ("Blue", "Anna"), ("Cold", "Anna"),
            ("Яблоко", "The Band"),
        ]
        shelf = try Shelf(Dictionary(albums.map { ("\($0)/1.mp3", track($0, by: $1, on: $0)) }) { $1 })
    }

    /// Each letter, with the title that stands at its place.
    private func marks(in view: LibraryView, by field: Filter.Field? = nil) async throws -> [String] {
        try await shelf.open { library in
            let sort = field.map { SortKey($0) }
            let titles = try await library.browse(.view(view), sort: sort.map { [$0] } ?? []).objects.titles
            return try await library.initials(of: .view(view), sort: sort).map { "\($0.letter) \(titles[$0.index])" }
        }
    }

    @Test(arguments: [LibraryView.albums, .tracks], [nil, Filter.Field.title])
    func eachLetterLeadsToItsFirstTitle(view: LibraryView, field: Filter.Field?) async throws {
        #expect(try await marks(in: view, by: field) == ["# 10 Songs", "A apple", "B Blue", "C Cold", "Я Яблоко"])
    }

    @Test func aListByArtistGoesByTheirLetters() async throws {
        #expect(try await marks(in: .artists) == ["A Anna", "B The Band", "E Émile", "Z Zed"])
        let albums = try await marks(in: .albums, by: .artist)
        #expect(albums == ["A Blue", "E apple", "T Яблоко", "Z 10 Songs"])
    }

    @Test func aListThatGoesByNoNameHasNone() async throws {
        #expect(try await marks(in: .recent) == [])
        #expect(try await marks(in: .music) == [])
        #expect(try await marks(in: .albums, by: .date) == [])
    }
}
