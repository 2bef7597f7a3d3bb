import HearthBase
import HearthStore
import HubControl
import HubCore

/// Finds what someone means by a name, in every library.
package struct Finder: Sendable {
    private static let mostConsidered = 200
    private static let groups: [Matches.Group] = [.artists, .albums, .films, .books, .other, .songs]

    let core: Core
    let libraries: Libraries

    /// Those that fit best. More than one means that the user has to say more. A library that does not answer is left out.
    ///
    /// - Parameters:
    ///   - group: The only kind that is meant.
    ///   - artist: Tells albums of one title apart.
    package func entries(called name: String, in group: Matches.Group? = nil, by artist: String? = nil) async throws
        -> [LibraryEntry]
    {
        try Libraries.check(searchText: name)
        let name = name.trimmed
        await core.devices.discovery.surveyUnlessServing()
        let servers = core.devices.offering(.browse)
        let candidates = await servers.concurrentMap { server in
            await attempt("Searching \(server.name)") {
                try await self.candidates(for: name, in: group.map { [$0] } ?? Self.groups, of: server.id)
            } ?? []
        }
        let fitting = Self.bestFits(for: name, among: candidates.flatMap(\.self))
        let theirs = fitting.filter { artist != nil && $0.artist?.folded == artist?.folded }
        return theirs.isEmpty ? fitting : theirs
    }

    /// A short name is part of thousands of titles, so those that begin with it are asked for by themselves.
    private func candidates(for name: String, in groups: [Matches.Group], of library: String) async throws
        -> [LibraryEntry]
    {
        var found: [LibraryEntry] = []
        for beginsTitle in [true, false] {
            found += try await libraries.matches(
                library, for: name, in: groups, beginsTitle: beginsTitle, from: 0, limit: Self.mostConsidered
            ).flatMap(\.entries)
        }
        var seen = Set<String>()
        return found.filter { seen.insert($0.id).inserted }
    }

    /// A whole title comes before words of one, and a work, such as an album, before a song or an episode.
    static func bestFits(for name: String, among entries: [LibraryEntry]) -> [LibraryEntry] {
        let words = name.folded.split(whereSeparator: \.isWhitespace)
        let key = comparable(name)
        func isCalled(_ entry: LibraryEntry) -> Bool {
            comparable(entry.title) == key || comparable(entry.titleWithoutYear) == key
        }
        let rules: [(LibraryEntry) -> Bool] = [
            { $0.isWork && [$0.title, $0.titleWithoutYear].map(\.folded).contains(name.folded) },
            { $0.isWork && isCalled($0) },
            { ["genre", "playlist"].contains($0.kind) && isCalled($0) },
            { !$0.container && isCalled($0) },
            { $0.isWork && words.allSatisfy($0.title.folded.contains) },
            { $0.isWork && words.allSatisfy("\($0.title) \($0.artist ?? "")".folded.contains) },
            { $0.category == .episode && words.allSatisfy($0.title.folded.contains) },
        ]
        return rules.lazy.map { entries.filter($0) }.first { !$0.isEmpty } ?? []
    }

    private static func comparable(_ title: String) -> String {
        String(title.folded.trimmingPrefix("the ")).lettersAndDigits.nonEmpty ?? title
    }
}

extension LibraryEntry {
    fileprivate var titleWithoutYear: String { title.replacing(#/ \(\d{4}\)$/#, with: "") }

    /// An artist, an album, a film, a series or a book.
    fileprivate var isWork: Bool {
        if let category { return [.film, .series, .book].contains(category) }
        return ["artist", "album", "video"].contains(kind)
    }
}
