/// A named place in a film or a book.
package struct Chapter: Codable, Equatable, Sendable {
    package let title: String
    /// In seconds from the media's start.
    package let start: Double

    package init(title: String, start: Double) {
        self.title = title
        self.start = start
    }
}
