import HearthNet
import MediaModel

/// The capability to offer a tree of media.
package protocol MediaBrowser: Facet {
    func node(_ id: String) async throws -> LibraryNode
    func children(of id: String, from start: Int, limit: Int) async throws -> LibraryNode.Page
    /// It throws `unsupported` if the server refuses the search, and the hub then looks through it instead.
    func search(_ text: String, from start: Int, limit: Int) async throws -> LibraryNode.Page
    /// Calls `changed` whenever its contents change, until cancelled. It polls only while `isWatched`.
    func follow(isWatched: @Sendable () -> Bool, changed: @escaping @Sendable () -> Void) async
}

extension Capability<any MediaBrowser> {
    package static var browse: Self { Self(.browse) }
}

/// An item or a container in a library's tree.
package struct LibraryNode: Sendable {
    package enum Container: String, Sendable { case album, artist, genre, playlist, folder }

    package struct Page: Sendable {
        package let nodes: [LibraryNode]
        /// Nil if the server does not know.
        package let total: Int?

        package init(_ nodes: [LibraryNode], total: Int?) {
            self.nodes = nodes
            self.total = total
        }
    }

    package static let rootID = "0"

    package let id: String
    package let parentID: String
    package let title: String
    /// Nil for an item.
    package var container: Container?
    package var childCount: Int?
    package var info: MediaInfo
    /// Best first. The addresses are as the server gave them, and have not been checked.
    package var forms: [MediaItem.Form] = []
    package var artwork: String?
    package var subtitles: [SubtitleFile] = []

    package init(id: String, parentID: String, title: String, container: Container? = nil) {
        self.id = id
        self.parentID = parentID
        self.title = title
        self.container = container
        info = MediaInfo(kind: .audio, title: title)
    }

    package var isContainer: Bool { container != nil }

    /// What can be played of it. Nil unless it has a form that the hub may fetch: a server's `file:` address is its
    /// own affair.
    package func item(namedBy namer: Provenance) -> MediaItem? {
        func isAllowed(_ url: String) -> Bool { WebAddress(url).map(namer.mayName) == true }
        let usable = forms.filter { isAllowed($0.url) }
        guard !isContainer, let best = usable.first else { return nil }
        var item = MediaItem(MediaRef(.address(best.url), namedBy: namer), info: info, form: best)
        item.entryID = id
        item.alternatives = Array(usable.dropFirst())
        item.artwork = artwork.flatMap { isAllowed($0) ? $0 : nil }
        item.subtitles = subtitles.filter { isAllowed($0.url) }
        return item
    }
}
