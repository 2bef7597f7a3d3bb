import HearthBase
import Testing

@testable import HearthNet

@Suite struct ConnectionTableTests {
    /// A full table in which socket N is from machine `owner(N)`.
    private func evicted(for newcomer: UInt32, owner: (UInt32) -> UInt32, idle: Set<Int32> = []) -> Int32? {
        var table = ConnectionTable()
        for number in 0..<UInt32(Limits.connections) {
            _ = table.add(Int32(number), from: IPv4Address(bits: owner(number))) { _ in true }
        }
        return table.add(9999, from: IPv4Address(bits: newcomer)) { !idle.contains($0) }
    }

    @Test func theIdleMakeRoomFirstAndThenTheGreedy() {
        #expect(evicted(for: 1, owner: { _ in 1 }, idle: [700, 30]) == 30)
        #expect(evicted(for: 9, owner: { $0 < 5 ? 1 : 2 }) == 5)
        #expect(evicted(for: 2, owner: { $0 < 5 ? 1 : 2 }) == nil)
        #expect(evicted(for: 9999, owner: { $0 }) == nil)
    }
}
