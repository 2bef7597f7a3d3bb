import HearthBase
import HearthNet
import MediaModel

/// The list that lives on the player. Ids are never used twice, since controllers cache tracks by them.
package struct RendererPlaylist: Sendable {
    /// A checked change. It is written to disk first, and applied only if that worked.
    package enum Edit: Equatable, Sendable {
        /// Neighbours are 0 at the ends of the list.
        case insert(id: UInt32, RendererTrack, after: UInt32, before: UInt32)
        case delete(id: UInt32, after: UInt32, before: UInt32)
        case clear
    }

    static let trackBytesLimit = 64 << 10
    static let totalBytesLimit = 64 << 20

    package private(set) var ids: [UInt32] = []
    package private(set) var lastID: UInt32 = 0
    /// Changes with every edit.
    package private(set) var token: UInt32 = 0
    private var tracks: [UInt32: RendererTrack] = [:]
    private var byteCount = 0
    /// The order of play while shuffling.
    private var shuffled: [UInt32]?

    init(_ entries: [(id: UInt32, track: RendererTrack)] = [], lastID: UInt32 = 0, token: UInt32 = 0) {
        ids = entries.map(\.id)
        tracks = Dictionary(entries) { first, _ in first }
        byteCount = entries.reduce(0) { $0 + $1.track.byteCount }
        self.lastID = max(lastID, ids.max() ?? 0)
        self.token = token
    }

    package subscript(id: UInt32) -> RendererTrack? { tracks[id] }

    var playOrder: [UInt32] { shuffled ?? ids }

    /// The track `step` places from `id` in the order of play.
    func neighbour(of id: UInt32, step: Int, wrapping: Bool) -> UInt32? {
        let order = playOrder
        guard let index = order.firstIndex(of: id).map({ $0 + step }) else { return nil }
        if order.indices.contains(index) { return order[index] }
        return wrapping ? (step > 0 ? order.first : order.last) : nil
    }

    /// Draws a new order in which everything else follows `first`.
    mutating func shuffle(from first: UInt32) {
        shuffled = (tracks[first] == nil ? [] : [first]) + ids.filter { $0 != first }.shuffled()
    }

    mutating func unshuffle() { shuffled = nil }

    /// Controllers move a track by inserting it again, which must not give its address the mover's rights.
    func withFirstRights(_ track: RendererTrack) -> RendererTrack {
        guard track.namedBy != .network, WebAddress(track.uri)?.isLoopback == true else { return track }
        var track = track
        if tracks.values.contains(where: { $0.namedBy == .network && $0.uri == track.uri }) { track.namedBy = .network }
        return track
    }

    func inserting(_ track: RendererTrack, after previous: UInt32) throws(RendererRefusal) -> Edit {
        guard let index = index(after: previous) else { throw .unknownID }
        guard ids.count < Limits.queueEntries, lastID < .max else {
            throw .full("The playlist holds at most \(Limits.queueEntries) tracks")
        }
        guard track.byteCount <= Self.trackBytesLimit else {
            throw .full("A track's address and metadata take at most \(Limits.describe(bytes: Self.trackBytesLimit))")
        }
        guard byteCount + track.byteCount <= Self.totalBytesLimit else {
            throw .full("The playlist takes at most \(Limits.describe(bytes: Self.totalBytesLimit))")
        }
        return .insert(id: lastID + 1, track, after: previous, before: id(at: index))
    }

    package func deleting(_ id: UInt32) throws(RendererRefusal) -> Edit {
        guard let index = ids.firstIndex(of: id) else { throw .unknownID }
        return .delete(id: id, after: self.id(at: index - 1), before: self.id(at: index + 1))
    }

    /// - Parameter current: While shuffling, a new track goes somewhere after this one, so that it is still heard.
    mutating func apply(_ edit: Edit, current: UInt32) {
        token &+= 1
        switch edit {
        case .insert(let id, let track, let previous, _):
            ids.insert(id, at: index(after: previous) ?? ids.count)
            tracks[id] = track
            lastID = id
            byteCount += track.byteCount
            guard let count = shuffled?.count else { return }
            let earliest = shuffled?.firstIndex(of: current).map { $0 + 1 } ?? 0
            shuffled?.insert(id, at: .random(in: earliest...count))
        case .delete(let id, _, _):
            if let index = ids.firstIndex(of: id) { ids.remove(at: index) }
            if let index = shuffled?.firstIndex(of: id) { shuffled?.remove(at: index) }
            byteCount -= tracks.removeValue(forKey: id)?.byteCount ?? 0
        case .clear:
            ids = []
            tracks = [:]
            byteCount = 0
            shuffled?.removeAll()
        }
    }

    /// Searches from the end, since most inserts append.
    private func index(after id: UInt32) -> Int? { id == 0 ? 0 : ids.lastIndex(of: id).map { $0 + 1 } }

    private func id(at index: Int) -> UInt32 { ids.indices.contains(index) ? ids[index] : 0 }
}
