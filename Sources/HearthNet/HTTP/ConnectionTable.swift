import HearthBase

/// A server's open connections, and which of them must go when it is full.
struct ConnectionTable {
    /// `turn` orders them by when they last did something useful.
    private var entries: [Int32: (peer: IPv4Address, turn: Int)] = [:]
    private var lastTurn = 0

    var count: Int { entries.count }

    /// Adds a connection, and returns the one to close for it, if any: the one that has idled or trickled longest, or
    /// else the oldest of a machine that holds far more than the newcomer's. With neither, the table is overfull.
    mutating func add(_ socket: Int32, from peer: IPv4Address, isBusy: (Int32) -> Bool) -> Int32? {
        var evicted: Int32?
        if entries.count >= Limits.connections {
            let byAge = entries.sorted { $0.value.turn < $1.value.turn }
            let shares = Dictionary(entries.values.map { ($0.peer, 1) }, uniquingKeysWith: +)
            let greediest = shares.max { $0.value < $1.value }.flatMap {
                $0.value > 2 * (shares[peer, default: 0] + 16) ? $0.key : nil
            }
            evicted = (byAge.first { !isBusy($0.key) } ?? byAge.first { $0.value.peer == greediest })?.key
        }
        if let evicted { remove(evicted) }
        entries[socket] = (peer, 0)
        touch(socket)
        return evicted
    }

    mutating func touch(_ socket: Int32) {
        lastTurn += 1
        entries[socket]?.turn = lastTurn
    }

    mutating func remove(_ socket: Int32) { entries[socket] = nil }
}
