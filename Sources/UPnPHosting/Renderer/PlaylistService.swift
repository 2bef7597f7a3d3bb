import HearthBase
import HearthNet
import HubCore
import HubLocal
import UPnPKit

struct PlaylistService: RendererService {
    func variables(of state: PlayerState) -> [String: any UPnPValue] {
        let mode = state.settings.playlistMode
        return [
            "TransportState": state.transportState(of: .playlist), "Repeat": mode.repeats != .off,
            "Shuffle": mode.shuffle, "Id": state.settings.currentID, "IdArray": OpenHome.IdArray(state.playlist.ids),
            "TracksMax": Limits.queueEntries, "ProtocolInfo": state.sink,
        ]
    }

    func perform(
        _ action: OpenHome.Playlist, _ call: ActionCall, on renderer: isolated Renderer
    ) throws -> [any UPnPValue]? {
        switch action {
        case .play: try renderer.change { try Self.play(&$0) }
        case .pause: renderer.change(whileCurrent: .playlist) { $0.pause() }
        case .stop: renderer.change(whileCurrent: .playlist) { $0.halt() }
        case .next: renderer.change(whileCurrent: .playlist) { $0.skipOrStop(1) }
        case .previous: renderer.change(whileCurrent: .playlist) { $0.skipOrStop(-1) }
        case .setRepeat: renderer.change { $0.changeMode { $0.repeats = call.bool("Value") ? .all : .off } }
        case .setShuffle: renderer.change { $0.changeMode { $0.shuffle = call.bool("Value") } }
        case .seekSecondAbsolute, .seekSecondRelative:
            guard renderer.state.source == .playlist else { throw RendererRefusal.nothingToPlay }
            try renderer.change { try $0.seekAndPlay(to: call.int("Value"), isRelative: action == .seekSecondRelative) }
        case .seekId: try renderer.change { try $0.play(id: call.id("Value")) }
        case .seekIndex: try renderer.change { try $0.play(index: call.int("Value")) }
        case .insert: return [try renderer.insert(call.track("Uri", "Metadata"), after: call.id("AfterId"))]
        case .deleteId: try renderer.edit(renderer.state.playlist.deleting(call.id("Value")))
        case .deleteAll: try renderer.edit(.clear)
        case .read:
            guard let track = renderer.state.playlist[call.id("Id")] else { throw RendererRefusal.unknownID }
            return [track.uri, track.metadata]
        case .readList: return [try call.entries("TrackList", withURIs: true) { renderer.state.playlist[$0] }]
        case .idArray: return [renderer.state.playlist.token, OpenHome.IdArray(renderer.state.playlist.ids)]
        case .idArrayChanged: return [call.id("Token") != renderer.state.playlist.token]
        case .repeat, .shuffle, .transportState, .id, .tracksMax, .protocolInfo: break
        }
        return nil
    }

    /// Unlike any other Play, this one starts the track again if it is playing.
    private static func play(_ state: inout PlayerState) throws {
        guard !state.playlist.ids.isEmpty else { return }
        state.select(.playlist)
        if state.phase == .playing { state.restart() } else { try state.play() }
    }
}

extension Renderer {
    /// For a source's own controls, which do nothing while another source is current.
    func change(whileCurrent source: PlayerState.Source, _ body: (inout PlayerState) -> Void) {
        if state.source == source { change(body) }
    }
}

extension ActionCall {
    /// The reply to ReadList. Unknown ids are left out.
    func entries(_ listName: String, withURIs: Bool, from track: (UInt32) -> RendererTrack?) throws(RendererRefusal)
        -> String
    {
        var writer = XMLWriter(declaration: false)
        writer.open(listName)
        let found = idList.compactMap { id in track(id).map { (id: id, track: $0) } }
        guard found.reduce(0, { $0 + $1.track.byteCount + 64 }) <= Limits.pageBytes / 2 else {
            throw .full("A list takes at most \(Limits.describe(bytes: Limits.pageBytes / 2)); ask for fewer ids")
        }
        for (id, track) in found {
            writer.element("Entry") { writer in
                writer.element("Id", text: String(id))
                writer.element("Uri", text: withURIs ? track.uri : nil)
                writer.element("Metadata", text: track.metadata)
            }
        }
        writer.close()
        return writer.string
    }
}
