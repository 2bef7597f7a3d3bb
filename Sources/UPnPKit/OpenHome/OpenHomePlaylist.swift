import HearthBase
import Synchronization

/// The queue that an OpenHome player keeps, by place instead of by id.
package final class OpenHomePlaylist: Sendable {
    private typealias Action = OpenHome.Playlist

    /// Few enough that the reply fits a small device's buffer.
    private static let batchSize = 50

    private let service: RemoteService
    /// A player reuses no id until it restarts, so each track is read once.
    private let known = Mutex<(entries: [UInt32: OpenHome.Entry], claim: Budget.Claim)?>(nil)

    init(_ service: RemoteService) { self.service = service }

    /// For when the player may have restarted.
    func forgetTracks() { known.withLock { $0 = nil } }

    package func ids() async throws -> [UInt32] {
        guard let array = OpenHome.IdArray(upnpText: try await service.call(Action.idArray)["Array"] ?? "") else {
            throw Failure(.refused, "Its list of tracks is damaged.", hint: "Restart the device.")
        }
        return array.ids
    }

    package func currentID() async throws -> UInt32? {
        try await service.call(Action.id)["Value"].flatMap { UInt32($0) }
    }

    /// The tracks of those ids. One that was deleted meanwhile has no address.
    package func entries(_ ids: [UInt32]) async throws -> [OpenHome.Entry] {
        var entries = known.withLock { $0?.entries } ?? [:]
        let missing = ids.filter { entries[$0] == nil }
        var listing = Budget.Listing()
        for start in stride(from: 0, to: missing.count, by: Self.batchSize) {
            let batch = missing[start...].prefix(Self.batchSize).map { String($0) }.joined(separator: " ")
            let list = try await service.call(Action.readList, batch)["TrackList"] ?? ""
            // The entries of an unreadable batch stay blank, and are asked for again next time.
            let found = (try? await computing(size: list.utf8.count) { try OpenHome.Entry.list(parsing: list) }) ?? []
            try listing.add(found.flatMap { [$0.uri, $0.metadata] })
            for entry in found { entries[entry.id] = entry }
        }
        let result = ids.map { entries[$0] ?? OpenHome.Entry(id: $0, uri: "", metadata: "") }
        let wanted = Set(ids)
        remember(entries.filter { wanted.contains($0.key) })
        return result
    }

    /// What there is no room for is read again next time.
    private func remember(_ entries: [UInt32: OpenHome.Entry]) {
        forgetTracks()
        let bytes = entries.values.reduce(0) { $0 + $1.uri.utf8.count + $1.metadata.utf8.count }
        guard bytes <= Budget.trackListBytes else { return }
        let claim = Budget.trackLists.claim(for: "\(ObjectIdentifier(self))") { [weak self] in self?.forgetTracks() }
        attempt("Keeping a player's tracks") {
            try claim.resize(to: bytes)
            known.withLock { $0 = (entries, claim) }
        }
    }

    package func entry(_ id: UInt32) async throws -> OpenHome.Entry {
        let reply = try await service.call(Action.read, id)
        return OpenHome.Entry(id: id, uri: reply["Uri"] ?? "", metadata: reply["Metadata"] ?? "")
    }

    package func capacity() async throws -> Int? {
        try await service.call(Action.tracksMax).int("Value").flatMap { $0 > 0 ? $0 : nil }
    }

    package func formats() async throws -> [ProtocolInfo] {
        ProtocolInfo.list(try await service.call(Action.protocolInfo)["Value"] ?? "")
    }

    package func modes() async throws -> (shuffles: Bool, repeats: Bool) {
        (
            try await service.call(Action.shuffle).bool("Value") ?? false,
            try await service.call(Action.repeat).bool("Value") ?? false
        )
    }

    package func setModes(shuffles: Bool, repeats: Bool) async throws {
        try await service.call(Action.setShuffle, shuffles)
        try await service.call(Action.setRepeat, repeats)
    }

    /// Puts tracks before the one at `index`, or at the end for nil.
    package func insert(_ tracks: [(uri: String, metadata: String)], at index: Int?) async throws {
        var after = try await ids().prefix(index ?? .max).last ?? 0
        for track in tracks { after = try await insert(uri: track.uri, metadata: track.metadata, after: after) }
    }

    package func remove(at index: Int) async throws {
        try await service.call(Action.deleteId, id(at: index, in: ids()))
    }

    /// There is no action for moving, so tracks are deleted and inserted again. The current track is never deleted,
    /// which would stop it: the ones between are moved past it instead.
    package func move(from index: Int, to destination: Int) async throws {
        let ids = try await ids()
        let moved = try id(at: index, in: ids)
        let target = try id(at: destination, in: ids)
        guard moved != target else { return }
        if try await currentID() != moved {
            try await relocate([moved], after: destination > index ? target : ids[..<destination].last ?? 0)
        } else if destination > index {
            try await relocate(Array(ids[(index + 1)...destination]), after: ids[..<index].last ?? 0)
        } else {
            try await relocate(Array(ids[destination..<index]), after: moved)
        }
    }

    package func clear() async throws { try await service.call(Action.deleteAll) }

    package func play(at index: Int) async throws { try await service.call(Action.seekId, id(at: index, in: ids())) }

    private func relocate(_ ids: [UInt32], after first: UInt32) async throws {
        // Inserting first loses nothing if the connection breaks, but a full list has no room for that.
        let isFull = try await self.ids().count >= (capacity() ?? .max)
        var after = first
        for id in ids {
            let entry = try await entry(id)
            // A caller that leaves halfway must not leave a track lost or doubled, so these calls outlast it.
            after = try await Task { [after] in
                if isFull { try await service.call(Action.deleteId, id) }
                let new = try await insert(uri: entry.uri, metadata: entry.metadata, after: after)
                if !isFull { try await service.call(Action.deleteId, id) }
                return new
            }.value
        }
    }

    private func insert(uri: String, metadata: String, after id: UInt32) async throws -> UInt32 {
        guard let new = try await service.call(Action.insert, id, uri, metadata)["NewId"].flatMap({ UInt32($0) }) else {
            throw Failure(.refused, "It did not say where it put a track.", hint: "Restart the device.")
        }
        return new
    }

    private func id(at index: Int, in ids: [UInt32]) throws -> UInt32 {
        guard ids.indices.contains(index) else {
            throw UPnPFault(802).explained(service: service.endpoint.type, action: "")
        }
        return ids[index]
    }
}
