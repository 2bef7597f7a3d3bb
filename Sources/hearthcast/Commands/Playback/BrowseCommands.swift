import HearthBase
import HubControl
import WebAPI

extension Command {
    static let browse = Command(
        "browse", "[PATH]", summary: "List a library's root, or the container at a path or id",
        options: paging + [
            Option("sort", "title|artist|newest|oldest", help: "List it in that order"),
            Option("filter", "TEXT", help: "List only what has these words"),
        ],
        examples: ["browse -d nas", "browse Music/Albums --start 200 --count 100"]
    ) { invocation in
        let (start, count) = try stretch(of: invocation, usualCount: Limits.queueEntries)
        var browsing = API.Browsing(
            device: invocation.device, path: invocation.arguments.first, start: start, count: count)
        browsing.sort = invocation.value(of: "sort").flatMap(Arrangement.Order.init)
        browsing.filter = invocation.value(of: "filter")
        let page = try await invocation.call(API.browse, browsing)
        if page.entries.isEmpty { Log.note("There is nothing here.") }
        noteRest(of: page, from: start)
        try invocation.show(page.entries, or: table(page.entries.map(row)))
    }

    static let search = Command(
        "search", "TEXT...", summary: "Search every library, or the one that -d names", options: paging,
        examples: ["search joni blue", "search river -d nas --json"]
    ) { invocation in
        let (start, count) = try stretch(of: invocation, usualCount: 100)
        let text = invocation.phrase
        let pages = try await invocation.call(
            API.searchLibraries, API.LibrarySearch(text: text, library: invocation.device, start: start, count: count))
        let problems = pages.compactMap(\.problem)
        guard problems.count < pages.count else { throw Failure(.refused, problems.joined(separator: " ")) }
        for problem in problems { Log.note(problem) }
        for page in pages { noteRest(of: page, from: start) }
        let rows = pages.flatMap { page in
            page.entries.map { row($0) + [page.libraryName, $0.category?.rawValue ?? $0.kind] }
        }
        if !invocation.wantsJSON {
            Log.note(rows.isEmpty ? "Nothing was found." : "Play one with `hearthcast play --from LIBRARY ID`.")
        }
        try invocation.show(pages.flatMap(\.entries), or: table(rows))
    }

    private static let paging = [
        Option("start", "N", help: "Leave out the first N entries"),
        Option("count", "N", help: "List at most N entries"),
    ]

    private static func stretch(of invocation: Invocation, usualCount: Int) throws -> (start: Int, count: Int) {
        (
            try invocation.number(of: "start", in: 0...1_000_000_000) ?? 0,
            try invocation.number(of: "count", in: 1...Limits.queueEntries) ?? usualCount
        )
    }

    private static func noteRest(of page: LibraryPage, from start: Int) {
        guard let total = page.total, case let end = start + page.entries.count, total > end, end > start else {
            return
        }
        Log.note("\(page.libraryName) has \(total - end) more; go on with --start \(end).")
    }

    private static func row(_ entry: LibraryEntry) -> [String] {
        [entry.title + (entry.container ? "/" : ""), entry.artist ?? "", entry.duration.map(clockTime) ?? "", entry.id]
    }
}
