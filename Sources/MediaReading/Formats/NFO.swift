import HearthBase
import HearthNet

/// What Kodi's `.nfo` file says of a film, a series or an episode.
package struct NFO: Equatable {
    package enum Subject: String, CaseIterable { case movie, tvshow, episodedetails }

    package static let fileExtension = "nfo"
    package static let largest = 4 << 20

    package let subject: Subject
    package let title: String?
    package let sortTitle: String?
    package let date: String?
    package let genres: [String]
    package let seriesTitle: String?
    package let season: Int?
    package let episode: Int?

    /// Nil for the other things that go by this extension: a release group's notes, and a link to a web page.
    package init?(_ bytes: [UInt8]) throws(Failure) {
        let declared = String(decoding: bytes.prefix(100), as: UTF8.self).firstMatch(
            of: #/<\?xml[^>]*encoding=["']([\w-]+)/#)
        let text = TextFile(bytes, otherwise: declared.map { String($0.1) }).utf8
        guard let start = Self.root(in: text) else { return nil }
        let root: XMLElement
        do { root = try XMLElement.parse(Array(text[start.offset...])) } catch {
            throw Failure(.invalid, "It cannot be read. It is \(error).")
        }
        func value(_ name: String) -> String? { root.text(of: name).map(Self.oneLine) }
        subject = start.subject
        title = value("title") ?? value("originaltitle")
        sortTitle = value("sorttitle")
        date = ["premiered", "aired", "year"].lazy.compactMap { value($0).flatMap(MediaDetails.day) }.first
        genres = root.children("genre").prefix(32).compactMap { Self.oneLine($0.text).nonEmpty }
        seriesTitle = value("showtitle")
        season = Quantity.count.read(value("season"))
        episode = Quantity.count.read(value("episode"))
    }

    /// The first of Kodi's elements outside comments.
    private static func root(in text: [UInt8]) -> (subject: Subject, offset: Int)? {
        var rest = text[...]
        while let start = rest.firstIndex(of: UInt8(ascii: "<")) {
            rest = rest[(start + 1)...]
            if rest.starts(with: "!--".utf8) {
                rest = rest.dropFirst(rest.withUnsafeBytes { $0.offset(after: "-->") } ?? rest.count)
                continue
            }
            let name = rest.prefix(16).prefix { $0 > 0x20 && $0 != UInt8(ascii: ">") }
            if let subject = Subject(rawValue: String(decoding: name, as: UTF8.self).lowercasedASCII) {
                return (subject, start)
            }
        }
        return nil
    }

    private static func oneLine(_ text: String) -> String {
        text.prefix(500).split(whereSeparator: \.isNewline).map(\.trimmed).joined(separator: " ")
    }
}
