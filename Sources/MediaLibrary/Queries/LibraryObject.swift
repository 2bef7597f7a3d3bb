import MediaModel

/// Anything that the library lists.
package enum LibraryObject: Equatable, Sendable {
    case file(LibraryFile)
    case container(LibraryContainer)
    /// A playlist's entry that is an address on the network.
    case link(id: ObjectID, playlist: ObjectID, PlaylistItem)

    package var id: ObjectID {
        switch self {
        case .file(let file): .file(file.id)
        case .container(let container): container.id
        case .link(let id, _, _): id
        }
    }

    /// Nil for a fixed view and for an address.
    var kind: ObjectKind? {
        switch self {
        case .file(let file): file.kind
        case .container(let container): container.kind
        case .link: nil
        }
    }

    /// The one container that it belongs to, however many others list it. Nil for the root.
    package var home: ObjectID? {
        switch self {
        case .file(let file) where file.kind == .spoken: file.album.map(ObjectID.collection) ?? .view(.audiobooks)
        case .file(let file):
            .view(file.type.kind == .audio ? .tracks : file.type.kind == .video ? .videos : .allPhotos)
        case .container(let container): container.home
        case .link(_, let playlist, _): playlist
        }
    }

    /// Its id and its parent's, as those who browse see them.
    ///
    /// - Parameter container: The id of the container that lists it; nil for its home.
    package func place(in container: String?) -> (path: ObjectPath, parent: String) {
        let home = home?.description ?? "-1"
        return (ObjectPath(id, in: container == home ? nil : container), container ?? home)
    }

    package var title: String {
        switch self {
        case .file(let file): file.title
        case .container(let container): container.title
        case .link(_, _, let item): item.title
        }
    }
}

package struct LibraryContainer: Equatable, Sendable {
    package let id: ObjectID
    /// Nil for a fixed view.
    package let kind: ObjectKind?
    package let title: String
    let home: ObjectID?
    package var childCount = 0
    package var artist: String?
    package var genre: String?
    package var date: String?
    package var originalDate: String?
    /// An album's own ids, as `MediaDetails` has them.
    package var musicBrainz: [String: [String]] = [:]
    /// The id of a file whose thumbnail stands for it.
    package var art: Int?
}

/// Part of a container's children or of a search's results.
package struct LibraryPage: Sendable {
    package let objects: [LibraryObject]
    /// How many there are in all.
    package let total: Int
}
