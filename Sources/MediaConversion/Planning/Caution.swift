import MediaModel

/// How far the planner distrusts a profile, after a player has failed on what its profile promised.
package struct Caution: Equatable, Sendable {
    /// The numbers are saved.
    package enum Level: Int, CaseIterable, Comparable, Sendable {
        case trusting
        case repackaging
        case convertingSound
        case convertingAll

        package static func < (first: Level, second: Level) -> Bool { first.rawValue < second.rawValue }
    }

    package var level: Level
    /// Canonical MIME types that are not to be made.
    package var avoidedTypes: Set<String>

    package init(_ level: Level = .trusting, avoiding avoidedTypes: Set<String> = []) {
        self.level = level
        self.avoidedTypes = avoidedTypes
    }

    /// What to try next, likeliest first.
    ///
    /// - Parameter blamesType: Whether the container is the first suspect, and not what is in it.
    package func safer(after mimeType: String?, blamesType: Bool) -> [Caution] {
        let avoided = avoidedTypes.union([mimeType].compactMap { $0.map(MIMEType.canonical) })
        let otherType = Caution(max(level, .repackaging), avoiding: avoided)
        let higher = Level.allCases.filter { $0 > level }.map { Caution($0) }
        return blamesType ? [otherType] + higher : higher + [otherType]
    }
}
