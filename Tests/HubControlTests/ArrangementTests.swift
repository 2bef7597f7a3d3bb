import HearthBase
import HubCore
import MediaModel
import Testing

@testable import HubControl

@Suite struct ArrangementTests {
    private let nodes = [("Track 10", "Anna"), ("Écho", "Zed"), ("track 2", "Émile"), ("Fog", "Anna")].map {
        var node = LibraryNode(id: $0, parentID: "0", title: $0, container: .album)
        node.info.artist = $1
        return node
    }

    @Test(
        arguments: [
            (.title, nil, ["Écho", "Fog", "track 2", "Track 10"]),
            (.artist, nil, ["Track 10", "Fog", "track 2", "Écho"]),
            (nil, " ANNA ", ["Track 10", "Fog"]), (nil, "emile track", ["track 2"]),
            (.title, "anna", ["Fog", "Track 10"]),
            (nil, "nobody", []),
        ] as [(Arrangement.Order?, String?, [String])])
    func anotherLibrarysListIsArrangedByTheHub(order: Arrangement.Order?, filter: String?, expected: [String]) throws {
        #expect(try Arrangement(order: order, filter: filter).applied(to: nodes).map(\.title) == expected)
    }

    @Test func itCannotBeSortedByDate() {
        let failure = #expect(throws: Failure.self) { try Arrangement(order: .newest).applied(to: nodes) }
        #expect(failure?.kind == .unsupported)
    }

    @Test func aBlankFilterIsNone() { #expect(Arrangement(filter: "  ").isPlain) }
}
