/// The volumes of devices that leave it to their sender to know, by facet. Forgetting a device clears it.
package struct KeptVolumes: Sendable {
    let settings: Settings

    package func level(of facetID: String) throws -> Int? {
        try settings.value(for: Self.key(facetID)).flatMap { Int($0) }
    }

    package func set(_ level: Int, of facetID: String) throws {
        try settings.set(String(level), for: Self.key(facetID))
    }

    static func key(_ facetID: String) -> String { "volume.\(facetID)" }
}
