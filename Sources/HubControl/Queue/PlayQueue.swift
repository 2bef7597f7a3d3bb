import HearthBase
import HubCore

/// The order of a queue that the hub keeps. Entries are known by ids, which stay while places change.
struct PlayQueue: Sendable {
    /// An edit of more entries than this is made, and saved, as a new order.
    private static let largestSplice = 64

    /// As the user sees them.
    private(set) var ids: [Int] = []
    /// The order of playing while shuffle is on.
    private var shuffled: [Int]?
    private var lastID = 0
    /// What has changed since it was saved. Nil if it must be saved whole.
    private var unsaved: [SavedSplice]?
    private var hasNewMode = false
    var repeats = RepeatMode.off {
        didSet { hasNewMode = hasNewMode || repeats != oldValue }
    }

    var mode: PlayMode { PlayMode(shuffle: shuffled != nil, repeats: repeats) }
    var first: Int? { order.first }
    private var order: [Int] { shuffled ?? ids }

    /// The entry to play after `id`. Repeating one track holds only when the track ran out by itself.
    func entry(after id: Int, isSkip: Bool) -> Int? {
        guard let place = order.firstIndex(of: id) else { return nil }
        if repeats == .one, !isSkip { return id }
        return order.dropFirst(place + 1).first ?? (repeats == .off ? nil : order.first)
    }

    /// The entry that takes the place of `id` when it is among the `removed`.
    func entry(replacing id: Int, without removed: Set<Int>) -> Int? {
        guard let place = order.firstIndex(of: id) else { return nil }
        let stays = { !removed.contains($0) }
        return order[place...].first(where: stays) ?? (repeats == .off ? nil : order.first(where: stays))
    }

    func entry(before id: Int) -> Int? {
        order.firstIndex(of: id).flatMap { order[..<$0].last ?? (repeats == .off ? nil : order.last) }
    }

    /// The ids that the next entries to be added will get.
    func upcomingIDs(_ count: Int) -> Range<Int> { (lastID + 1)..<(lastID + 1 + count) }

    /// Makes `count` entries, and returns their ids. In a shuffle, those added at the end are mixed into what is
    /// still to come.
    @discardableResult
    mutating func add(
        _ count: Int, next isNext: Bool, current: Int?, using random: inout some RandomNumberGenerator
    ) throws(Failure) -> [Int] {
        try Self.checkRoom(for: ids.count + count, limit: Limits.queueEntries)
        let new = Array(upcomingIDs(count))
        lastID += count
        if count > Self.largestSplice { unsaved = nil }
        func placeAfterCurrent(in list: [Int]) -> Int { current.flatMap(list.firstIndex).map { $0 + 1 } ?? 0 }
        splice(at: isNext ? placeAfterCurrent(in: ids) : ids.count, inserting: new)
        guard let place = shuffled.map(placeAfterCurrent) else { return new }
        if isNext || count > Self.largestSplice {
            splice(inShuffle: true, at: place, inserting: new)
            if !isNext { shuffled?[place...].shuffle(using: &random) }
        } else {
            for id in new {
                splice(inShuffle: true, at: .random(in: place...order.count, using: &random), inserting: [id])
            }
        }
        return new
    }

    mutating func remove(_ removed: Set<Int>) {
        guard removed.count <= Self.largestSplice else {
            ids.removeAll(where: removed.contains)
            shuffled?.removeAll(where: removed.contains)
            unsaved = nil
            return
        }
        for id in removed {
            if let place = ids.firstIndex(of: id) { splice(at: place, removing: 1) }
            if let place = shuffled?.firstIndex(of: id) { splice(inShuffle: true, at: place, removing: 1) }
        }
    }

    mutating func removeAll() {
        ids = []
        shuffled?.removeAll()
        unsaved = nil
    }

    mutating func move(from index: Int, to destination: Int) {
        let id = ids[index]
        splice(at: index, removing: 1)
        splice(at: destination, inserting: [id])
    }

    /// A shuffle begins with the current entry, so that each other one is still played once.
    mutating func setShuffle(_ isOn: Bool, current: Int?, using random: inout some RandomNumberGenerator) {
        shuffled = isOn ? ids.filter { $0 == current } + ids.filter { $0 != current }.shuffled(using: &random) : nil
        unsaved = nil
    }

    static func checkRoom(for count: Int, limit: Int) throws(Failure) {
        guard count > limit else { return }
        throw Failure(.limit, "Its queue holds at most \(limit) entries, and this makes \(count).", hint: "Add fewer.")
    }

    private mutating func splice(inShuffle: Bool = false, at place: Int, removing: Int = 0, inserting: [Int] = []) {
        let splice = SavedSplice(inShuffle: inShuffle, place: place, removed: removing, inserted: inserting)
        apply(splice)
        unsaved?.append(splice)
    }

    private mutating func apply(_ splice: SavedSplice) {
        func change(_ list: inout [Int]) {
            let places = list.indices.dropFirst(max(splice.place, 0)).prefix(max(splice.removed, 0))
            list.replaceSubrange(places, with: splice.inserted)
        }
        guard splice.inShuffle else { return change(&ids) }
        guard var order = shuffled.take() else { return }
        change(&order)
        shuffled = order
    }
}

/// It is saved as a whole order and the edits since, so that one edit writes as little in a long queue as in a short one.
extension PlayQueue {
    enum Unsaved {
        case nothing
        case edit(SavedOrderEdit)
        case whole
    }

    init(_ saved: SavedPlayOrder, edits: [SavedOrderEdit] = []) {
        ids = saved.ids
        shuffled = saved.shuffled
        lastID = edits.last?.lastID ?? saved.lastID
        repeats = RepeatMode(rawValue: edits.last?.repeats ?? saved.repeats) ?? .off
        for splice in edits.flatMap(\.splices) { apply(splice) }
        noteSaved()
    }

    var saved: SavedPlayOrder {
        SavedPlayOrder(ids: ids, shuffled: shuffled, lastID: lastID, repeats: repeats.rawValue)
    }

    var unsavedChange: Unsaved {
        guard let unsaved else { return .whole }
        guard !unsaved.isEmpty || hasNewMode else { return .nothing }
        return .edit(SavedOrderEdit(splices: unsaved, lastID: lastID, repeats: repeats.rawValue))
    }

    mutating func noteSaved() {
        unsaved = []
        hasNewMode = false
    }

    /// For when what is saved is no longer what the edits were made to.
    mutating func noteUnsaved() { unsaved = nil }
}
