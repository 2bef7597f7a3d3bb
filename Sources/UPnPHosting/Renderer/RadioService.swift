import HubLocal
import MediaModel
import UPnPKit

/// OpenHome's Radio. Its presets are the hub's saved stations.
struct RadioService: RendererService {
    /// Linn's players have this many slots, and apps expect the empty ones to be listed.
    private static let usualSlots = 100

    func variables(of state: PlayerState) -> [String: any UPnPValue] {
        let slots = Self.slots(of: state)
        return [
            "Uri": state.settings.channel?.uri ?? "", "Metadata": state.settings.channel?.metadata ?? "",
            "TransportState": state.transportState(of: .radio), "Id": state.settings.presetID,
            "IdArray": slots, "ChannelsMax": slots.ids.count, "ProtocolInfo": state.sink,
        ]
    }

    func perform(_ action: OpenHome.Radio, _ call: ActionCall, on renderer: isolated Renderer) throws
        -> [any UPnPValue]?
    {
        switch action {
        case .play:
            guard renderer.state.settings.channel != nil else { break }
            try renderer.change { state in
                state.select(.radio)
                try state.play()
            }
        case .pause: renderer.change(whileCurrent: .radio) { $0.pause() }
        case .stop: renderer.change(whileCurrent: .radio) { $0.halt() }
        case .seekSecondAbsolute, .seekSecondRelative:
            guard renderer.state.source == .radio else { throw RendererRefusal.nothingToPlay }
            try renderer.change { try $0.seekAndPlay(to: call.int("Value"), isRelative: action == .seekSecondRelative) }
        case .setChannel:
            renderer.change { $0.tune(to: call["Uri"].isEmpty ? nil : call.track("Uri", "Metadata")) }
        case .setId:
            guard var channel = renderer.state.preset(call.id("Value")) else { throw UPnPFault(803, "Invalid channel") }
            if !call["Uri"].isEmpty {
                channel.uri = call["Uri"]
                channel.namedBy = Provenance(call.caller)
            }
            renderer.change { $0.tune(to: channel, presetID: call.id("Value")) }
        case .read:
            guard let preset = renderer.state.preset(call.id("Id")) else { throw RendererRefusal.unknownID }
            return [preset.metadata]
        case .readList: return [try call.entries("ChannelList", withURIs: false, from: renderer.state.preset)]
        case .idArray: return [renderer.state.presetsToken, Self.slots(of: renderer.state)]
        case .idArrayChanged: return [call.id("Token") != renderer.state.presetsToken]
        case .channel, .id, .transportState, .channelsMax, .protocolInfo: break
        }
        return nil
    }

    private static func slots(of state: PlayerState) -> OpenHome.IdArray {
        OpenHome.IdArray(state.presets.map(\.id) + repeatElement(0, count: max(0, usualSlots - state.presets.count)))
    }
}
