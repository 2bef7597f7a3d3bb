import Synchronization

/// Memory that many holders share, bounded for each peer and in all.
///
/// When it is full, room is taken from peers that hold more than the newcomer's, and from claims that have stood for a
/// while. So whoever hoards loses, and nobody can shut others out by filling it.
package final class Budget: Sendable {
    /// Each holder has this much for nothing, so ordinary messages pass however full the budget is.
    package static let allowance = 16 << 10

    /// One holder's part. It is given back when this is dropped.
    package final class Claim: Sendable {
        private let budget: Budget
        private let peer: String
        private let evict: (@Sendable () -> Void)?

        fileprivate init(on budget: Budget, peer: String, evict: (@Sendable () -> Void)?) {
            self.budget = budget
            self.peer = peer
            self.evict = evict
        }

        deinit { _ = budget.ledger.withLock { $0.remove(ObjectIdentifier(self)) } }

        /// Says how many bytes are held now. It throws if there is no room for them.
        package func resize(to bytes: Int) throws(Failure) {
            let entry = Entry(peer: peer, bytes: min(max(bytes - allowance, 0), budget.perPeer), evict: evict)
            let evicted = budget.ledger.withLock { $0.set(ObjectIdentifier(self), to: entry, within: budget) }
            guard let evicted else { throw budget.exhaustion }
            for victim in evicted { victim.evict?() }
        }
    }

    fileprivate struct Entry {
        let peer: String
        let bytes: Int
        let evict: (@Sendable () -> Void)?
        var since = ContinuousClock.now
    }

    fileprivate struct Ledger {
        private var entries: [ObjectIdentifier: Entry] = [:]
        private var shares: [String: Int] = [:]
        private var total = 0

        @discardableResult
        mutating func remove(_ id: ObjectIdentifier) -> Entry? {
            guard let entry = entries.removeValue(forKey: id) else { return nil }
            total -= entry.bytes
            shares[entry.peer] = shares[entry.peer].flatMap { $0 > entry.bytes ? $0 - entry.bytes : nil }
            return entry
        }

        /// Returns those that had to go for it. With nil there is no room, and nothing has changed.
        mutating func set(_ id: ObjectIdentifier, to wanted: Entry, within budget: Budget) -> [Entry]? {
            guard let victims = victims(for: wanted, replacing: id, within: budget) else { return nil }
            var entry = wanted
            entry.since = remove(id)?.since ?? entry.since
            if entry.bytes > 0 {
                entries[id] = entry
                total += entry.bytes
                shares[entry.peer, default: 0] += entry.bytes
            }
            return victims.compactMap { remove($0) }
        }

        private func victims(for wanted: Entry, replacing id: ObjectIdentifier, within budget: Budget)
            -> [ObjectIdentifier]?
        {
            let growth = wanted.bytes - (entries[id]?.bytes ?? 0)
            var share = shares[wanted.peer, default: 0] + growth
            var all = total + growth
            var fits: Bool { share <= budget.perPeer && all <= budget.total }
            guard !fits else { return [] }

            let candidates = entries.filter { other, entry in
                let isStale = entry.since + budget.staleAfter <= wanted.since
                return other != id && entry.evict != nil && (isStale || shares[entry.peer, default: 0] > share)
            }
            let greediestAndOldest = candidates.sorted {
                (shares[$1.value.peer, default: 0], $0.value.since) < (
                    shares[$0.value.peer, default: 0], $1.value.since
                )
            }
            var victims: [ObjectIdentifier] = []
            for (other, entry) in greediestAndOldest where !fits {
                let isOwnPeers = entry.peer == wanted.peer
                guard isOwnPeers || all > budget.total else { continue }
                victims.append(other)
                all -= entry.bytes
                if isOwnPeers { share -= entry.bytes }
            }
            return fits ? victims : nil
        }
    }

    private let contents: String
    private let total: Int
    private let perPeer: Int
    private let staleAfter: Duration
    private let ledger = Mutex(Ledger())

    /// - Parameter contents: What is held, for the refusal: "request bodies".
    package init(for contents: String, total: Int, perPeer: Int, staleAfter: Duration = .seconds(2)) {
        self.contents = contents
        self.total = total
        self.perPeer = perPeer
        self.staleAfter = staleAfter
    }

    /// An empty claim. One that grows past a peer's share counts as all of that share, so its holder bounds it.
    ///
    /// - Parameter evict: Makes the holder let go. Any thread may call it. Without it, the claim is never taken back.
    package func claim(for peer: String, evict: (@Sendable () -> Void)? = nil) -> Claim {
        Claim(on: self, peer: peer, evict: evict)
    }

    package var exhaustion: Failure {
        Failure(
            .unavailable,
            "At most \(Limits.describe(bytes: total)) of \(contents) are held at once, "
                + "and \(Limits.describe(bytes: perPeer)) for one machine.", hint: "Try again in a moment.")
    }
}

extension Budget {
    package static let requestBodies = Budget(for: "request bodies", total: 24 << 20, perPeer: 16 << 20)
    /// One machine's share holds the largest playlist, and what else is being read from it meanwhile.
    package static let incomingReplies = Budget(
        for: "replies being read", total: 48 << 20, perPeer: Limits.playlistBytes + (4 << 20))
    package static let outgoingReplies = Budget(for: "replies not yet taken", total: 64 << 20, perPeer: 48 << 20)
    /// What has been parsed of long lists, while more of them is fetched.
    fileprivate static let listings = Budget(for: "lists being gathered", total: Listing.limit, perPeer: Listing.limit)
    /// What devices have told of themselves, and is kept.
    package static let deviceStates = Budget(for: "devices' states", total: 16 << 20, perPeer: 4 << 20)

    /// The copies of the queues that players keep.
    package static let trackLists = Budget(for: "players' queues", total: trackListBytes, perPeer: trackListBytes)
    package static let trackListBytes = 48 << 20

    /// Counts the text of a list that grows as a server sends more.
    package struct Listing: Sendable {
        fileprivate static let limit = 96 << 20

        private let claim = Budget.listings.claim(for: "")
        private var bytes = 0

        package init() {}

        package mutating func add(_ texts: some Sequence<String?>) throws(Failure) {
            // Each text has its place in a record, and an allocation of its own.
            bytes += texts.reduce(0) { $0 + ($1.map { $0.utf8.count + 32 } ?? 0) }
            guard bytes <= Self.limit else {
                throw Failure(
                    .limit, "A list may take at most \(Limits.describe(bytes: Self.limit)).",
                    hint: "Choose a shorter one.")
            }
            try claim.resize(to: bytes)
        }
    }
}
