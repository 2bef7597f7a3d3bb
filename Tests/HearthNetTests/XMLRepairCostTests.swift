import Testing

@testable import HearthNet

/// Documents on which a repair that looks at any byte again and again would take many minutes.
@Suite(.timeLimit(.minutes(1))) struct XMLRepairCostTests {
    private static func many(_ text: String) -> String { String(repeating: text, count: 100_000 / text.utf8.count) }

    private static let bodies: [String: String] = [
        "long embedded root": "<v val=\"<\(many("n")) xmlns='u'>\(many("</nn>"))\"/>",
        "quotes before words": "<v val=\"\(many("\" a b c "))\"/>",
        "quotes before spaces": "<v val=\"\(many("\"\(String(repeating: " ", count: 99))!"))\"/>",
        "embedded declarations": "<v \(many("a=\"<?xml "))?>\"/>",
        "stray end tags": "<\(many("n"))>\(many("</x>"))</\(many("N"))>",
        "bare ampersands": many("&#xD83D;&&#"),
        "bare brackets": many("<"),
        "almost ended comment": "<!--\(many("--"))>",
    ]

    @Test(arguments: bodies.keys.sorted()) func whatFollowsTheDamageIsRead(name: String) throws {
        let root = try XMLElement.parse("<r>&\(try #require(Self.bodies[name]))<last>1</last></r>")
        #expect(root.text(of: "last") == "1")
    }

    @Test func anEmbeddedDocumentEndsOnlyAtItsOwnEndTag() throws {
        let document = #"<a xmlns="u"><ab k="1" l="2"></ab><b k="1" l="2"></b></a>"#
        let root = try XMLElement.parse("<r><v val=\"\(document)\" next=\"2\"/></r>")
        #expect(root.child("v")?[attribute: "val"] == document)
        #expect(root.child("v")?[attribute: "next"] == "2")
    }
}
