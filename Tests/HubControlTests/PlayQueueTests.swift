import HearthBase
import HubCore
import TestSupport
import Testing

@testable import HubControl

struct PlayQueueTests {
    private func order(of queue: PlayQueue) -> [Int] {
        Array(
            sequence(first: queue.first) { $0.flatMap { queue.entry(after: $0, isSkip: false) } }.prefix(100)
                .compactMap(\.self))
    }

    @Test func aDrawForASmallPlayerBeginsWithTheChosenEntry() {
        let draws = (1...2).map { _ in DeviceQueue.draw(20, of: Array(100..<200), first: 7) }
        #expect(draws.allSatisfy { $0.first == 107 && Set($0).count == 20 } && draws[0] != draws[1])
    }

    @Test func aShufflePlaysEachEntryOnceAndHonoursNext() throws {
        var queue = PlayQueue()
        var random = SeededGenerator(seed: 7)
        _ = try queue.add(20, next: false, current: nil, using: &random)
        queue.setShuffle(true, current: 5, using: &random)
        _ = try queue.add(5, next: false, current: 5, using: &random)
        let next = try queue.add(2, next: true, current: 5, using: &random)
        queue.remove([9])
        #expect(Array(order(of: queue).prefix(3)) == [5] + next)
        #expect(order(of: queue).sorted() == queue.ids.sorted() && order(of: queue) != queue.ids)
        queue.setShuffle(false, current: 5, using: &random)
        #expect(order(of: queue) == [1, 2, 3, 4, 5, 26, 27, 6, 7, 8] + Array(10...25))
    }

    @Test func theSavedOrderAndItsEditsGiveTheOrder() throws {
        var queue = PlayQueue()
        var random = SeededGenerator(seed: 3)
        try queue.add(30, next: false, current: nil, using: &random)
        queue.setShuffle(true, current: 5, using: &random)
        let saved = queue.saved
        var edits: [SavedOrderEdit] = []
        for step in 0..<200 {
            queue.noteSaved()
            let places = (0..<2).map { _ in Int.random(in: queue.ids.indices, using: &random) }
            switch step % 4 {
            case 0: queue.remove(Set(places.map { queue.ids[$0] }))
            case 1: queue.move(from: places[0], to: places[1])
            default: try queue.add(2, next: step % 4 == 2, current: queue.ids[places[0]], using: &random)
            }
            queue.repeats = step < 100 ? .off : .all
            guard case .edit(let edit) = queue.unsavedChange else {
                throw Failure(.invalid, "Step \(step) is no edit.")
            }
            edits.append(edit)
        }
        #expect(try JSON.text(PlayQueue(saved, edits: edits).saved) == JSON.text(queue.saved))
    }

    @Test func refusesTheEntryPastItsLimitAndKeepsTheRest() throws {
        var queue = PlayQueue()
        var random = SeededGenerator(seed: 1)
        _ = try queue.add(100_000, next: false, current: nil, using: &random)
        let failure = #expect(throws: Failure.self) { try queue.add(1, next: true, current: 1, using: &random) }
        #expect(failure?.kind == .limit && queue.ids.count == 100_000)
    }

    @Test(
        arguments: [(RepeatMode.off, [nil, nil, nil]), (.all, [1, 1, 3]), (.one, [3, 1, 3])] as [(RepeatMode, [Int?])])
    func repeats(mode: RepeatMode, expected: [Int?]) throws {
        var queue = PlayQueue()
        var random = SeededGenerator(seed: 1)
        _ = try queue.add(3, next: false, current: nil, using: &random)
        queue.repeats = mode
        #expect(
            [queue.entry(after: 3, isSkip: false), queue.entry(after: 3, isSkip: true), queue.entry(before: 1)]
                == expected)
    }
}
