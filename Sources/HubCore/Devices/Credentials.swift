/// What drivers keep from pairing, by facet. Forgetting a device clears it.
package struct Credentials: Sendable {
    let settings: Settings

    package func secret(of facetID: String) throws -> String? { try settings.value(for: Self.key(facetID)) }

    /// Saves a secret, or removes it for nil.
    package func set(_ secret: String?, of facetID: String) throws { try settings.set(secret, for: Self.key(facetID)) }

    static func key(_ facetID: String) -> String { "credentials.\(facetID)" }
}
