import HearthBase
import HubLocal
import MediaModel
import WebAPI

extension Command {
    static let media = [showMedia, addMedia, removeMedia, rescanMedia, allowRoot, disallowRoot]

    private static let showMedia = Command(
        "media", summary: "Show the shared folders, the scan's progress and what was left out", examples: ["media"]
    ) { invocation in
        let status = try await invocation.call(API.showMedia, Nothing())
        if status.folders.isEmpty { Log.note("No folder is shared. `hearthcast media add DIR` shares one.") }
        let progress =
            status.scan.isScanning
            ? "Scanning: \(status.scan.done) of the \(status.scan.found) files found so far." : nil
        let notes = [status.totals.summary, progress, status.scan.notice].compactMap(\.self)
        let problems = status.totals.problems.map { "Skipped \($0.path): \($0.reason)" }
        let folders = status.folders.map { folder in
            folder + (status.tagEncodings[folder].map { " (old tags in \($0))" } ?? "")
        }
        let leftOut = status.totals.leftOut.map { "Left out \($0.count): \($0.reason)" }
        let roots = status.roots?.map { "Browsers may share folders beneath \($0)." } ?? []
        try invocation.show(status, or: (folders.isEmpty ? [] : folders + notes + leftOut + problems) + roots)
    }

    private static let addMedia = Command(
        "media add", "DIR", summary: "Share a folder until it is removed",
        options: [Option("tag-encoding", "NAME", help: "The encoding of its old ID3 tags (windows-1252 unless told)")],
        examples: ["media add ~/Music", "media add ~/Music/Russian --tag-encoding windows-1251"]
    ) { invocation in
        let path = invocation.arguments[0].absolutePath
        let status = try await invocation.call(
            API.shareFolder, API.Sharing(path: path, tagEncoding: invocation.value(of: "tag-encoding")))
        let when = try await invocation.hasHub() ? "is shared" : "will be shared once `hearthcast serve` runs"
        try invocation.show(status, or: ["\(path) \(when)."])
    }

    private static let removeMedia = Command(
        "media remove", "DIR", summary: "Stop sharing a folder; its files are left as they are",
        examples: ["media remove ~/Music"]
    ) { invocation in
        let path = invocation.arguments[0].absolutePath
        try invocation.show(
            await invocation.call(API.unshareFolder, API.SharedFolder(path: path)), or: ["\(path) is no longer shared."]
        )
    }

    private static let allowRoot = Command(
        "media allow", "DIR", summary: "Let paired browsers choose what is shared beneath a folder",
        examples: ["media allow /srv/media"]
    ) { invocation in
        let path = invocation.arguments[0].absolutePath
        try invocation.show(
            await invocation.call(API.allowRoot, API.SharedFolder(path: path)),
            or: ["Browsers may share folders beneath \(path), in the app's Settings."])
    }

    private static let disallowRoot = Command(
        "media disallow", "DIR", summary: "Take that back; what they have shared stays shared",
        examples: ["media disallow /srv/media"]
    ) { invocation in
        let path = invocation.arguments[0].absolutePath
        try invocation.show(
            await invocation.call(API.disallowRoot, API.SharedFolder(path: path)),
            or: ["Browsers may no longer choose beneath \(path)."])
    }

    private static let rescanMedia = Command(
        "media rescan", summary: "Look at every shared file again", examples: ["media rescan"]
    ) { invocation in
        guard try await invocation.hasHub() else {
            throw Failure(.conflict, "No hub is running.", hint: "`hearthcast serve` scans when it starts.")
        }
        try invocation.show(
            await invocation.call(API.rescanMedia, Nothing()), or: ["Scanning. `hearthcast media` shows the progress."])
    }
}
