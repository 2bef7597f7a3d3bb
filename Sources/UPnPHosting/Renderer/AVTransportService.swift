import HearthBase
import HubCore
import HubLocal
import MediaModel
import UPnPKit

/// AVTransport. It shows and controls whichever source is current, and a new URI makes its own source current.
struct AVTransportService: RendererService {
    func variables(of state: PlayerState) -> [String: any UPnPValue] {
        let track = state.track
        let next = state.source == .cast ? state.nextCast : state.following?.track
        let isList = state.source == .playlist
        let duration = ClockTime.format(state.duration ?? 0)
        let position = ClockTime.format(state.progress.position.rounded(.down))
        let index = isList ? state.playlist.ids.firstIndex(of: state.settings.currentID) : 0
        return [
            "TransportState": Self.transportState(of: state),
            "TransportStatus": state.failure == nil ? "OK" : "ERROR_OCCURRED",
            "X_ErrorReason": state.failure?.description ?? "",
            "TransportPlaySpeed": "1",
            "CurrentPlayMode": Self.name(of: state.mode),
            "CurrentTransportActions": Self.actions(of: state),
            "NumberOfTracks": track == nil ? 0 : isList ? state.playlist.ids.count : 1,
            "CurrentTrack": track == nil ? 0 : (index ?? 0) + 1,
            "AVTransportURI": track?.uri ?? "", "AVTransportURIMetaData": track?.metadata ?? "",
            "CurrentTrackURI": track?.uri ?? "", "CurrentTrackMetaData": state.liveMetadata ?? track?.metadata ?? "",
            "NextAVTransportURI": next?.uri ?? "", "NextAVTransportURIMetaData": next?.metadata ?? "",
            "CurrentTrackDuration": duration, "CurrentMediaDuration": duration,
            "RelativeTimePosition": position, "AbsoluteTimePosition": position,
            "RelativeCounterPosition": Int(Int32.max), "AbsoluteCounterPosition": Int(Int32.max),
            "PlaybackStorageMedium": track == nil ? "NONE" : "NETWORK", "PossiblePlaybackStorageMedia": "NETWORK",
            "RecordStorageMedium": "NOT_IMPLEMENTED", "PossibleRecordStorageMedia": "NOT_IMPLEMENTED",
            "RecordMediumWriteStatus": "NOT_IMPLEMENTED", "CurrentRecordQualityMode": "NOT_IMPLEMENTED",
            "PossibleRecordQualityModes": "NOT_IMPLEMENTED",
        ]
    }

    func perform(_ action: AVTransport, _ call: ActionCall, on renderer: isolated Renderer) throws -> [any UPnPValue]? {
        guard call.int("InstanceID") == 0 else { throw UPnPFault(718, "Invalid InstanceID") }
        if action == .getExactPosition { return [renderer.exactPosition.map { "\($0)" } ?? ""] }
        try renderer.change { state in
            switch action {
            case .setAVTransportURI: state.setCast(try Self.checked(call.track("CurrentURI", "CurrentURIMetaData")))
            case .setNextAVTransportURI: state.nextCast = try Self.checked(call.track("NextURI", "NextURIMetaData"))
            case .play: try state.play()
            case .stop: state.halt()
            case .pause:
                guard state.phase != .stopped else { throw UPnPFault(701, "Nothing is playing") }
                state.pause()
            case .seek: try Self.seek(&state, unit: call["Unit"], target: call["Target"])
            case .next: try state.skip(1, playing: state.isActive)
            case .previous: try state.skip(-1, playing: state.isActive)
            case .setPlayMode: state.changeMode(ofCasts: true) { $0 = Self.modes[call["NewPlayMode"]] ?? $0 }
            case .getMediaInfo, .getTransportInfo, .getPositionInfo, .getDeviceCapabilities, .getTransportSettings,
                .getCurrentTransportActions, .getErrorReason, .getExactPosition:
                break
            }
        }
        return nil
    }

    func code(for refusal: RendererRefusal) -> Int {
        switch refusal {
        case .nothingToPlay: 701
        case .cannotSeek: 710
        case .unknownID, .badIndex, .noSuchTrack, .pastTheEnd: 711
        case .full: 605
        }
    }

    private static let modes = [
        "NORMAL": PlayMode(), "REPEAT_ONE": PlayMode(repeats: .one), "REPEAT_ALL": PlayMode(repeats: .all),
        "SHUFFLE": PlayMode(shuffle: true),
    ]

    private static func name(of mode: PlayMode) -> String { modes.first { $0.value == mode }?.key ?? "SHUFFLE" }

    private static func transportState(of state: PlayerState) -> String {
        switch state.phase {
        case .stopped: state.track == nil ? "NO_MEDIA_PRESENT" : "STOPPED"
        case .buffering: "TRANSITIONING"
        case .playing: "PLAYING"
        case .paused: "PAUSED_PLAYBACK"
        }
    }

    private static func actions(of state: PlayerState) -> String {
        let offers = [
            ("Play", state.track != nil && !state.isActive), ("Stop", state.phase != .stopped),
            ("Pause", state.isActive && state.canPause), ("Seek", state.canSeek), ("Next", state.following != nil),
            ("Previous", state.preceding != nil),
        ]
        return offers.filter(\.1).map(\.0).joined(separator: ",")
    }

    /// Nil for an empty address, which clears the track.
    private static func checked(_ track: RendererTrack) throws -> RendererTrack? {
        guard !track.uri.trimmed.isEmpty else { return nil }
        guard let refusal = MediaAccess.refusal(of: track.uri.trimmed, namedBy: track.namedBy) else { return track }
        throw UPnPFault(716, refusal.message)
    }

    private static func seek(_ state: inout PlayerState, unit: String, target: String) throws {
        guard unit == "TRACK_NR" else {
            guard let seconds = ClockTime.parse(target) else { throw UPnPFault(711, "The target is not a time") }
            return try state.seek(to: seconds)
        }
        guard state.track != nil else { throw RendererRefusal.nothingToPlay }
        let ids = state.source == .playlist ? state.playlist.ids : [state.settings.currentID]
        guard let number = Int(target.trimmed), number >= 1, number <= ids.count else { throw RendererRefusal.badIndex }
        state.settings.currentID = ids[number - 1]
        state.beginTrack()
        if state.isActive { state.load() } else { state.halt() }
    }
}

extension PlayerState {
    /// The station's item, titled with what it is playing now.
    var liveMetadata: String? {
        progress.streamTitle.map { title in
            let station = track.flatMap { DIDL.first(in: $0.metadata) }
            var item = station ?? DIDLObject(id: "0", parentID: "-1", title: "", upnpClass: DIDLClass.broadcast)
            item.title = title
            item.album = station?.title
            return DIDL.document([item])
        }
    }
}
