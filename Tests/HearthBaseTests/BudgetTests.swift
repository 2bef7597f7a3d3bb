import HearthBase
import Synchronization
import Testing

@Suite struct BudgetTests {
    private final class Evictions: Sendable {
        let names = Mutex<[String]>([])
        var all: [String] { names.withLock { $0 } }
    }

    private let evictions = Evictions()

    private func claim(_ name: String, _ bytes: Int, of budget: Budget) throws -> Budget.Claim {
        let claim = budget.claim(for: String(name.prefix(1))) { [evictions] in
            evictions.names.withLock { $0.append(name) }
        }
        try claim.resize(to: Budget.allowance + bytes)
        return claim
    }

    @Test func aPeerIsHeldToItsShareUntilItLetsGo() throws {
        let budget = Budget(for: "things", total: 100, perPeer: 60, staleAfter: .seconds(3600))
        var first: Budget.Claim? = try claim("a1", 50, of: budget)
        let failure = #expect(throws: Failure.self) { try claim("a2", 20, of: budget) }
        #expect(failure?.message == "At most 100 bytes of things are held at once, and 60 bytes for one machine.")
        _ = try claim("a3", 0, of: budget)
        _ = try claim("b1", 50, of: budget)
        _ = first.take()
        _ = try claim("a4", 60, of: budget)
        #expect(evictions.all == [])
    }

    @Test func aFullBudgetTakesFromTheGreediestPeersOldest() throws {
        let budget = Budget(for: "things", total: 100, perPeer: 60, staleAfter: .seconds(3600))
        let held = try [("b1", 40), ("a1", 30), ("a2", 30)].map { try claim($0, $1, of: budget) }
        let newcomer = try claim("c1", 20, of: budget)
        #expect(evictions.all == ["a1"])
        // It would now be the greediest itself.
        #expect(throws: Failure.self) { try newcomer.resize(to: Budget.allowance + 50) }
        #expect(evictions.all == ["a1"])
        withExtendedLifetime(held) {}
    }

    @Test func aPeersStaleClaimGivesWayToItsNewOne() throws {
        let budget = Budget(for: "things", total: 100, perPeer: 60, staleAfter: .zero)
        let held = try [("b1", 10), ("a1", 50)].map { try claim($0, $1, of: budget) }
        _ = try claim("a2", 50, of: budget)
        #expect(evictions.all == ["a1"])
        withExtendedLifetime(held) {}
    }

    @Test func aListingEndsAtItsLimit() throws {
        var listing = Budget.Listing()
        let megabyte = String(repeating: "x", count: 1 << 20)
        try listing.add(repeatElement(megabyte, count: 95))
        let failure = #expect(throws: Failure.self) { try listing.add([megabyte]) }
        #expect(failure?.kind == .limit)
    }
}
