import HearthBase
import HearthNet
import HubLocal
import MediaLibrary
import MediaReading
import UPnPKit

/// The saved playlists through OpenHome's PlaylistManager. It is read-only unless the owner allows edits.
struct PlaylistManagerService: Sendable {
    private static let largestMetadata = 16_384
    private static let mostIDsInList = 1_000
    private static let images = "<ImageList></ImageList>"

    let library: Library
    let allowsEdits: @Sendable () throws -> Bool
    let name: String
    private let events = EventPublisher()

    private var playlists: SavedPlaylists { library.playlists }

    var hosted: HostedService {
        HostedService(OpenHome.PlaylistManager.self, events: events) { action, call in
            do {
                if let outputs = try await read(action, call) { return outputs }
                guard try allowsEdits() else {
                    throw UPnPFault(
                        606, "Playlists are read-only until the owner runs `hearthcast playlist allow-edits on`")
                }
                return try await edit(action, call)
            } catch let failure as Failure where failure.kind == .notFound || failure.kind == .limit {
                throw UPnPFault(failure.kind == .notFound ? 800 : 801, failure.message)
            }
        }
    }

    /// Tells subscribers of changes until it is cancelled.
    func publishUpdates() async {
        let changes = library.changes()
        func publishArrays() {
            guard let (_, ids, tokens) = attempt("Reading the playlists", arrays) else { return }
            events.publish(["IdArray": ids, "TokenArray": tokens])
        }
        events.publish([
            "Metadata": metadata, "ImagesXml": Self.images, "PlaylistsMax": SavedPlaylists.mostPlaylists,
            "TracksMax": Limits.queueEntries,
        ])
        publishArrays()
        for await update in changes where update.isOfSavedPlaylist { publishArrays() }
    }

    /// Nil for an action that edits.
    private func read(_ action: OpenHome.PlaylistManager, _ call: ActionCall) async throws -> [any UPnPValue]? {
        switch action {
        case .metadata: return [metadata]
        case .imagesXml: return [Self.images]
        case .playlistsMax: return [SavedPlaylists.mostPlaylists]
        case .tracksMax: return [Limits.queueEntries]
        case .playlistArrays:
            let (token, ids, tokens) = try arrays()
            return [token, ids, tokens]
        case .playlistArraysChanged: return [try arrays().token != call.id("Token")]
        case .playlistReadArray: return [Self.array(try playlists.entries(of: call.int("Id")).map(\.id))]
        case .playlistRead:
            let playlist = try playlists.playlist(call.int("Id"))
            return [playlist.name, playlist.summary, playlist.image]
        case .playlistReadList:
            let found = try Self.ids(in: call["IdList"]).compactMap(playlists.find)
            let entries = found.map {
                [("Id", "\($0.id)"), ("Name", $0.name), ("Description", $0.summary), ("ImageId", "\($0.image)")]
            }
            return [Self.list("PlaylistList", entries)]
        case .read:
            guard let track = try await tracks([call.int("TrackId")], call).first else { throw UPnPFault.unknownID }
            return [track.metadata]
        case .readList:
            let found = try await tracks(Self.ids(in: call["TrackIdList"]), call)
            return [Self.list("TrackList", found.map { [("Id", "\($0.id)"), ("Metadata", $0.metadata)] })]
        default: return nil
        }
    }

    private func edit(_ action: OpenHome.PlaylistManager, _ call: ActionCall) async throws -> [any UPnPValue] {
        switch action {
        case .playlistSetName: try playlists.update(call.int("Id")) { $0.name = call["Name"] }
        case .playlistSetDescription: try playlists.update(call.int("Id")) { $0.summary = call["Description"] }
        case .playlistSetImageId: try playlists.update(call.int("Id")) { $0.image = call.int("ImageId") }
        case .playlistDeleteId: try playlists.delete(call.int("Value"))
        case .deleteAll: try playlists.replaceItems(of: call.int("Id"), with: [])
        case .playlistInsert:
            let position = try Self.position(after: call.int("AfterId"), in: playlists.all().map(\.id))
            return [
                try playlists.create(
                    call["Name"], summary: call["Description"], image: call.int("ImageId"), at: position)
            ]
        case .playlistMove:
            let others = try playlists.all().map(\.id).filter { $0 != call.int("Id") }
            try playlists.move(call.int("Id"), to: Self.position(after: call.int("AfterId"), in: others))
        case .insert:
            return try await playlists.insert(
                [item(from: call)], into: call.int("Id"), at: .after(entry: call.int("AfterTrackId")))
        case .deleteId: try playlists.removeItems(of: call.int("Id"), at: [.entry(call.int("TrackId"))])
        default: throw UPnPFault.invalidAction
        }
        return []
    }

    private var metadata: String {
        DIDL.document([DIDLObject(id: "playlists", parentID: "0", title: name, upnpClass: DIDLClass.item)])
    }

    /// The token is a hash of the two arrays, so it differs after any change and is the same after a restart.
    private func arrays() throws -> (token: UInt32, ids: OpenHome.IdArray, tokens: OpenHome.IdArray) {
        let all = try playlists.all()
        let ids = Self.array(all.map(\.id))
        let tokens = Self.array(all.map(\.version))
        let token = Digest.sha1((ids.upnpText + tokens.upnpText).utf8).prefix(4).reduce(UInt32(0)) {
            $0 << 8 | UInt32($1)
        }
        return (token, ids, tokens)
    }

    private func tracks(_ ids: [Int], _ call: ActionCall) async throws -> [(id: Int, metadata: String)] {
        let playlist = try playlists.playlist(call.int("Id")).id
        let entries = try ids.compactMap { id in
            try playlists.item(id).flatMap { $0.playlist == playlist ? (id, $0.item) : nil }
        }
        let files = try await library.files(at: entries.map(\.1.location))
        let presenter = DIDLPresenter(for: call.request, settings: library.settings)
        return try zip(entries, files).map { entry, file in
            let (id, item) = entry
            if let file { return (id, DIDL.document([try presenter.describe(.file(file))])) }
            var didl = DIDLObject(
                id: "\(ObjectID.savedLink(id))", parentID: "\(ObjectID.savedPlaylist(playlist))", title: item.title,
                upnpClass: "")
            DIDLPresenter.add(item, to: &didl)
            return (id, item.metadata ?? DIDL.document([didl]))
        }
    }

    /// One of this library's own files is saved by its path, so that it outlives a change of the hub's address.
    private func item(from call: ActionCall) async throws -> PlaylistItem {
        guard call["Metadata"].utf8.count <= Self.largestMetadata else {
            throw UPnPFault(605, "Metadata may have at most \(Limits.describe(bytes: Self.largestMetadata))")
        }
        guard let didl = DIDL.first(in: call["Metadata"]), let resource = didl.resources.first,
            let address = WebAddress(resource.url)
        else { throw UPnPFault(600, "Metadata must be a DIDL item whose res is an HTTP address") }
        if let own = try await library.item(servedAt: address) { return own }
        guard !address.isLoopback else { throw UPnPFault(600, "A loopback address cannot be saved from the network") }
        var item = PlaylistItem(
            location: resource.url, title: didl.title, artist: didl.artist, album: didl.album, duration: didl.duration,
            mimeType: resource.protocolInfo.mimeType,
            artwork: didl.artwork.first.flatMap { WebAddress($0.url)?.isLoopback == true ? nil : $0.url })
        item.metadata = call["Metadata"]
        return item
    }

    private static func array(_ numbers: [Int]) -> OpenHome.IdArray {
        .init(numbers.map(UInt32.init(truncatingIfNeeded:)))
    }

    private static func position(after id: Int, in ids: [Int]) throws(UPnPFault) -> Int {
        guard let place = id == 0 ? -1 : ids.firstIndex(of: id) else { throw .unknownID }
        return place + 1
    }

    private static func ids(in list: String) throws(UPnPFault) -> [Int] {
        let words = list.split(maxSplits: mostIDsInList) { $0.isWhitespace }
        let ids = words.compactMap { UInt32($0).map(Int.init) }
        guard ids.count == words.count, ids.count <= mostIDsInList else {
            throw UPnPFault(802, "An id list is at most \(mostIDsInList) numbers with spaces between them")
        }
        return ids
    }

    private static func list(_ name: String, _ entries: [[(String, String)]]) -> String {
        var writer = XMLWriter(declaration: false)
        writer.element(name) { writer in
            for entry in entries {
                writer.element("Entry") { for (name, text) in entry { $0.element(name, text: text) } }
            }
        }
        return writer.string
    }
}

extension UPnPFault {
    fileprivate static let unknownID = UPnPFault(800, "Id not found")
}
