/// What a search asks for. Text is compared in its folded form.
package indirect enum Filter: Equatable, Sendable {
    package enum Field: Equatable, Sendable {
        case title, album, genre, date
        /// The track's own artist.
        case creator
        /// The track's or the album's artist.
        case artist
        case albumArtist, composer, conductor
        case track, disc, size
        /// Compared in milliseconds.
        case duration
    }

    package enum Comparison: Equatable, Sendable {
        case equals, contains, startsWith, less, lessOrEqual, greater, greaterOrEqual
    }

    case all([Filter])
    case any([Filter])
    case not(Filter)
    case compare(Field, Comparison, String)
    case exists(Field)
    case kinds(Set<ObjectKind>)
    /// Files with any of these extensions.
    case extensions([String])
    case object(ObjectID)
    /// What a container lists directly.
    case child(of: ObjectID)

    package static let everything = Filter.all([])
    package static let nothing = Filter.any([])
}

package struct SortKey: Equatable, Sendable {
    package let field: Filter.Field
    package let isAscending: Bool

    package init(_ field: Filter.Field, isAscending: Bool = true) {
        self.field = field
        self.isAscending = isAscending
    }
}
