import HearthBase
import HubCore
import HubLocal
import UPnPKit

/// OpenHome's Transport: one set of controls for whichever source is current.
struct TransportService: RendererService {
    private static let notInThisMode = UPnPFault(801, "Action not supported in the current mode")

    func variables(of state: PlayerState) -> [String: any UPnPValue] {
        let isList = state.source == .playlist
        return [
            "Modes": #"["Playlist","Radio","UpnpAv"]"#, "TransportState": state.transportState(),
            "CanSkipNext": Self.canSkip(1, in: state), "CanSkipPrevious": Self.canSkip(-1, in: state),
            "CanRepeat": state.source != .radio, "CanShuffle": isList,
            "Repeat": state.mode.repeats != .off, "Shuffle": state.mode.shuffle,
            "StreamId": Self.streamID(of: state), "CanSeek": state.canSeek, "CanPause": state.canPause,
        ]
    }

    func perform(
        _ action: OpenHome.Transport, _ call: ActionCall, on renderer: isolated Renderer
    ) throws -> [any UPnPValue]? {
        try renderer.change { state in
            switch action {
            case .playAs: try Self.play(&state, as: call["Mode"], command: call["Command"])
            case .play: if state.track != nil { try state.play() }
            case .pause: state.pause()
            case .stop: state.halt()
            case .skipNext: try Self.skip(1, in: &state)
            case .skipPrevious: try Self.skip(-1, in: &state)
            case .setRepeat: state.changeMode { $0.repeats = call.bool("Repeat") ? .all : .off }
            case .setShuffle: state.changeMode { $0.shuffle = call.bool("Shuffle") }
            case .seekSecondAbsolute, .seekSecondRelative:
                guard call.id("StreamId") == Self.streamID(of: state) else { throw UPnPFault(804, "Stale stream id") }
                let isRelative = action == .seekSecondRelative
                let seconds = call.int(isRelative ? "SecondRelative" : "SecondAbsolute")
                try state.seekAndPlay(to: seconds, isRelative: isRelative)
            case .repeat, .shuffle, .transportState, .modes, .streamId, .modeInfo, .streamInfo: break
            }
        }
        return nil
    }

    /// 0 means no stream.
    private static func streamID(of state: PlayerState) -> UInt32 { state.track == nil ? 0 : state.trackCount &+ 1 }

    private static func canSkip(_ step: Int, in state: PlayerState) -> Bool {
        switch state.source {
        case .playlist: true
        case .radio: !state.presets.isEmpty
        case .cast: step > 0 && state.nextCast != nil
        }
    }

    /// On the radio, skipping steps through the presets.
    private static func skip(_ step: Int, in state: inout PlayerState) throws {
        guard canSkip(step, in: state) else { throw notInThisMode }
        guard state.source == .radio else { return state.skipOrStop(step) }
        let count = state.presets.count
        let index = state.presets.firstIndex { $0.id == state.settings.presetID }.map { ($0 + step + count) % count }
        try play(&state, as: "Radio", command: "index=\(index ?? 0)")
    }

    private static func play(_ state: inout PlayerState, as mode: String, command: String) throws {
        guard let source = PlayerState.Source(rawValue: mode) else { throw notInThisMode }
        let (key, value) = command.split(once: "=") ?? (command[...], "")
        switch (source, key, UInt32(value)) {
        case (_, "", _): state.select(source)
        case (.playlist, "id", let id?): try state.play(id: id)
        case (.playlist, "index", let index?): try state.play(index: Int(index))
        case (.radio, "id", let id?):
            guard let preset = state.preset(id) else { throw RendererRefusal.unknownID }
            state.tune(to: preset, presetID: id)
        case (.radio, "index", let index?):
            guard let preset = state.presets.dropFirst(Int(index)).first else { throw RendererRefusal.badIndex }
            state.tune(to: preset.track, presetID: preset.id)
        default: throw notInThisMode
        }
        if state.track != nil { try state.play() }
    }
}
