import HearthBase
import HubCore

/// The order of a queue that the hub keeps. Entries are known by ids, which stay while places change.
struct PlayQueue: Equatable, Sendable {
    /// As the user sees them.
    private(set) var ids: [Int] = []
    /// The order of playing while shuffle is on.
    private var shuffled: [Int]?
    private var lastID = 0
    var repeats = RepeatMode.off

    var mode: PlayMode { PlayMode(shuffle: shuffled != nil, repeats: repeats) }
    var first: Int? { order.first }

    private var order: [Int] { shuffled ?? ids }

    /// The entry to play after `id`. Repeating one track holds only when the track ran out by itself.
    func entry(after id: Int, isSkip: Bool) -> Int? {
        guard let place = order.firstIndex(of: id) else { return nil }
        if repeats == .one, !isSkip { return id }
        return order.dropFirst(place + 1).first ?? (repeats == .off ? nil : order.first)
    }

    func entry(before id: Int) -> Int? {
        order.firstIndex(of: id).flatMap { order[..<$0].last ?? (repeats == .off ? nil : order.last) }
    }

    /// Makes `count` entries, and returns their ids. In a shuffle, those added at the end are mixed into what is
    /// still to come.
    mutating func add(
        _ count: Int, next isNext: Bool, current: Int?, using random: inout some RandomNumberGenerator
    ) throws(Failure) -> [Int] {
        try Self.checkRoom(for: ids.count + count, limit: Limits.queueEntries)
        let new = Array((lastID + 1)..<(lastID + 1 + count))
        lastID += count
        func placeAfterCurrent(in list: [Int]) -> Int { list.firstIndex { $0 == current }.map { $0 + 1 } ?? 0 }
        ids.insert(contentsOf: new, at: isNext ? placeAfterCurrent(in: ids) : ids.count)
        if var order = shuffled {
            let place = placeAfterCurrent(in: order)
            order.insert(contentsOf: new, at: place)
            if !isNext { order[place...].shuffle(using: &random) }
            shuffled = order
        }
        return new
    }

    mutating func remove(_ removed: Set<Int>) {
        ids.removeAll(where: removed.contains)
        shuffled?.removeAll(where: removed.contains)
    }

    mutating func move(from index: Int, to destination: Int) { ids.insert(ids.remove(at: index), at: destination) }

    /// A shuffle begins with the current entry, so that each other one is still played once.
    mutating func setShuffle(_ isOn: Bool, current: Int?, using random: inout some RandomNumberGenerator) {
        shuffled = isOn ? ids.filter { $0 == current } + ids.filter { $0 != current }.shuffled(using: &random) : nil
    }

    static func checkRoom(for count: Int, limit: Int) throws(Failure) {
        guard count > limit else { return }
        throw Failure(.limit, "Its queue holds at most \(limit) entries, and this makes \(count).", hint: "Add fewer.")
    }
}

extension PlayQueue {
    init(_ saved: SavedPlayOrder) {
        ids = saved.ids
        shuffled = saved.shuffled
        lastID = saved.lastID
        repeats = RepeatMode(rawValue: saved.repeats) ?? .off
    }

    var saved: SavedPlayOrder {
        SavedPlayOrder(ids: ids, shuffled: shuffled, lastID: lastID, repeats: repeats.rawValue)
    }
}
