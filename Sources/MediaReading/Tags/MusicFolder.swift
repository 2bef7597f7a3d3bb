import HearthBase
import HearthStore

/// What the path of a folder says of the sound in it.
package struct MusicFolder: Sendable {
    /// As genres, and as the names of folders.
    private static let wordsForBooks: Set = [
        "audiobook", "audiobooks", "audio book", "audio books", "books & spoken", "horbuch", "horbucher", "livre audio",
        "livres audio", "audiolibro", "audiolibros", "luisterboek", "luisterboeken", "ljudbok",
    ]

    package let path: String
    /// The disc that it is named for.
    package let disc: Int?
    let holdsBooks: Bool

    package init(_ path: String) {
        self.path = path
        disc = DiscLabel(folder: path.fileName)?.number
        holdsBooks = path.pathComponents.contains(where: Self.isWordForBooks)
    }

    package static func isWordForBooks(_ text: String) -> Bool {
        (7...16).contains(text.utf8.count) && wordsForBooks.contains(text.folded)
    }
}
