import HearthBase
import HubControl
import HubCore
import HubHome
import MediaModel
import WebAPI

extension Command {
    static let watching = [showContinue, marking("watched", true), marking("unwatched", false), chapters]

    private static let showContinue = Command(
        "continue", summary: "List the films, episodes and books that are unfinished or come next",
        examples: ["continue"]
    ) { invocation in
        let shelves = try await invocation.call(API.showContinue, Nothing())
        let rows = (shelves.unfinished + shelves.nextUp).map { next in
            let times = [next.position, next.duration].compactMap { $0.map(clockTime) }
            return [next.entry.title, next.position == nil ? "next up" : times.joined(separator: " of ")]
        }
        if !invocation.wantsJSON {
            Log.note(rows.isEmpty ? "Nothing is unfinished." : "`hearthcast play NAME` goes on with one.")
        }
        try invocation.show(shelves, or: table(rows))
    }

    private static func marking(_ name: String, _ isWatched: Bool) -> Command {
        Command(
            name, "NAME...", summary: "Mark a film, an episode, a series or a book as \(name)", options: [.fromLibrary],
            examples: ["\(name) harbour s01e02", "\(name) --from nas 'Video/Films/Gale'"]
        ) { invocation in
            let text = invocation.phrase
            var marking = API.Marking(device: invocation.value(of: "from"), ids: [], paths: [text], watched: isWatched)
            if marking.device == nil {
                let fitting = try await invocation.call(API.findByName, API.Naming(text))
                let entry = try fitting.one(
                    called: text, what: "film, series or book", listedBy: "search", name: \.title,
                    rules: [{ $0.category != nil || $0.kind == MediaKind.video.rawValue }, { _ in fitting.count == 1 }])
                marking = API.Marking(device: entry.library, ids: [entry.id], paths: [], watched: isWatched)
            }
            let marked = try await invocation.call(API.markWatched, marking)
            try invocation.show(
                marked, or: ["\(marked.count) \(marked.count == 1 ? "file is" : "files are") marked as \(name)."])
        }
    }

    private static let chapters = Command(
        "chapters", "[N]", summary: "List the chapters of what is playing, or go to one",
        examples: ["chapters", "chapters 4"]
    ) { invocation in
        let index = try invocation.arguments.first.map(index(ofPlace:))
        let chapters = try await invocation.call(API.showCurrent, OnDevice(invocation.device)).chapters
        guard let index else {
            if chapters.isEmpty { Log.note("It has no chapters.") }
            let rows = chapters.enumerated().map { [String($0 + 1), clockTime($1.start), $1.title] }
            return try invocation.show(chapters, or: table(rows))
        }
        guard chapters.indices.contains(index) else {
            let count = chapters.isEmpty ? "no" : String(chapters.count)
            throw Failure(.notFound, "It has \(count) chapters.", hint: "`hearthcast chapters` lists them.")
        }
        var seeking = API.Seeking(device: invocation.device)
        seeking.position = chapters[index].start
        try await invocation.showAndAttend(invocation.call(API.seek, seeking))
    }
}
