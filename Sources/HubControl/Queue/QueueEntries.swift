import HubCore
import MediaModel

/// What a queue's entries are, by id. It counts as they come and go, so that no question needs a pass over them all.
struct QueueEntries: Sendable {
    private var items: [Int: MediaItem] = [:]
    private var kinds: [MediaKind: Int] = [:]
    /// How many entries need each cast file. An album's tracks share its cover.
    private var fileUses: [String: Int] = [:]
    /// The files that the last of their entries has let go of.
    private var freedFiles: Set<String> = []

    init(_ items: [Int: MediaItem] = [:]) {
        for (id, item) in items { self[id] = item }
    }

    subscript(id: Int) -> MediaItem? {
        get { items[id] }
        set {
            if let newValue { count(newValue, by: 1) }
            if let former = exchange(&items[id], with: newValue) { count(former, by: -1) }
        }
    }

    /// What a player must be able to do for them.
    var neededFeatures: Set<Feature> { Set(kinds.filter { $0.value > 0 }.keys.map(Feature.init(playing:))) }

    var files: Set<String> { Set(fileUses.keys) }

    /// Those among `candidates`, and among the files of entries that have gone, that no entry needs.
    mutating func takeUnusedFiles(adding candidates: Set<String>) -> Set<String> {
        exchange(&freedFiles, with: []).union(candidates).filter { fileUses[$0] == nil }
    }

    private mutating func count(_ item: MediaItem, by change: Int) {
        kinds[item.info.kind, default: 0] += change
        for file in CastLibrary.castPaths(of: item) {
            let uses = fileUses[file, default: 0] + change
            fileUses[file] = uses > 0 ? uses : nil
            if uses == 0 { freedFiles.insert(file) }
        }
    }
}
