import Testing

@testable import HubControl
@testable import HubHome

@Suite struct FinderTests {
    private static func entry(
        _ id: String, _ title: String, _ kind: String, by artist: String? = nil,
        _ category: LibraryEntry.Category? = nil
    ) -> LibraryEntry {
        var entry = LibraryEntry(
            id: id, title: title, container: !["audio", "video"].contains(kind), library: "a", parent: "0", kind: kind)
        entry.artist = artist
        entry.category = category
        return entry
    }

    private static let entries = [
        entry("blue", "Blue", "album", by: "Joni"), entry("blue song", "Blue", "audio", by: "Joni"),
        entry("train", "Blue Train", "album", by: "John"), entry("river", "River", "audio", by: "Joni"),
        entry("rivers", "Rivers of Glass", "album", by: "Åse"), entry("åse", "Åse", "artist"),
        entry("tides", "The Tides", "artist"), entry("hits 1", "Hits", "album", by: "Joni"),
        entry("hits 2", "Hits", "album", by: "John"), entry("jazz", "Jazz", "genre"),
        entry("jazz age", "Jazz Age", "album"), entry("ferry", "Night Ferry (1999)", "video", .film),
        entry("ferry 2", "Night Ferry Returns (2003)", "video", .film), entry("harbour", "Harbour", "folder", .series),
        entry("storm", "Harbour S01E02 - The Storm", "video", .episode), entry("folder", "Downloads", "folder"),
        entry("acdc", "ACDC", "artist"), entry("ac/dc", "AC/DC", "artist"), entry("!!!", "!!!", "artist"),
        entry("+", "+", "album", by: "!!!"),
    ]

    @Test(arguments: [
        ("blue", ["blue"]), ("BLUE  train", ["train"]), ("ase", ["åse"]), ("tides", ["tides"]), ("river", ["river"]),
        ("glass", ["rivers"]), ("hits", ["hits 1", "hits 2"]), ("john hits", ["hits 2"]), ("jazz", ["jazz"]),
        ("night ferry", ["ferry"]), ("ferry", ["ferry", "ferry 2"]), ("harbour", ["harbour"]),
        ("harbour s01e02", ["storm"]), ("downloads", []), ("nothing", []), ("!!!", ["!!!"]), ("AC/DC", ["ac/dc"]),
        ("ac-dc", ["acdc", "ac/dc"]),
    ])
    func aNameFitsWholeTitlesAndWorksFirst(name: String, expected: [String]) {
        #expect(Finder.bestFits(for: name, among: Self.entries).map(\.id) == expected)
    }
}
