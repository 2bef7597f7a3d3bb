import HearthBase
import HearthNet

/// What Kodi's `.nfo` file says of a film, a series or an episode.
struct NFO: Equatable {
    enum Subject: String, CaseIterable { case movie, tvshow, episodedetails }

    static let fileExtension = "nfo"
    static let largest = 4 << 20

    let subject: Subject
    let title: String?
    let sortTitle: String?
    let date: String?
    let genres: [String]
    let seriesTitle: String?
    let season: Int?
    let episode: Int?

    /// Nil for the other things that go by this extension: a release group's notes, and a link to a web page.
    init?(_ bytes: [UInt8]) throws(Failure) {
        let utf8 = TextFile(bytes).utf8
        let starts = utf8.withUnsafeBytes { text in
            Subject.allCases.compactMap { subject in
                let tag = "<\(subject)"
                return [">", " ", "\n"].compactMap { text.offset(after: tag + $0) }.min().map {
                    (subject: subject, offset: $0 - tag.utf8.count - 1)
                }
            }
        }
        guard let start = starts.min(by: { $0.offset < $1.offset }) else { return nil }
        let root: XMLElement
        do { root = try XMLElement.parse(Array(utf8[start.offset...])) } catch {
            throw Failure(.invalid, "It cannot be read. It is \(error).")
        }
        func text(_ name: String) -> String? { root.text(of: name).map(Self.oneLine) }
        subject = start.subject
        title = text("title") ?? text("originaltitle")
        sortTitle = text("sorttitle")
        date = ["premiered", "aired", "year"].lazy.compactMap { text($0).flatMap(MediaDetails.day) }.first
        genres = root.children("genre").prefix(32).compactMap { Self.oneLine($0.text).nonEmpty }
        seriesTitle = text("showtitle")
        season = Quantity.count.read(text("season"))
        episode = Quantity.count.read(text("episode"))
    }

    private static func oneLine(_ text: String) -> String {
        text.prefix(500).split(whereSeparator: \.isNewline).map(\.trimmed).joined(separator: " ")
    }
}
