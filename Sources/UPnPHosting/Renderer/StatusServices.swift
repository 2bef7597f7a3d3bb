import HearthBase
import HubLocal
import MediaModel
import UPnPKit

struct ConnectionManagerService: RendererService {
    func variables(of state: PlayerState) -> [String: any UPnPValue] {
        ["SourceProtocolInfo": "", "SinkProtocolInfo": state.sink, "CurrentConnectionIDs": "0"]
    }

    func perform(
        _ action: ConnectionManager, _ call: ActionCall, on renderer: isolated Renderer
    ) throws -> [any UPnPValue]? {
        switch action {
        case .getProtocolInfo, .getCurrentConnectionIDs: return nil
        case .getCurrentConnectionInfo:
            guard call.int("ConnectionID") == 0 else { throw UPnPFault(706, "Invalid connection reference") }
            return [0, 0, "", "", -1, "Input", "OK"]
        }
    }
}

struct InfoService: RendererService {
    func variables(of state: PlayerState) -> [String: any UPnPValue] {
        let details = state.progress.details ?? .init()
        // OpenHome has no error state, so the reason goes where apps show a line of text.
        let trouble = state.failure.map {
            DIDL.document([DIDLObject(id: "0", parentID: "-1", title: $0.description, upnpClass: DIDLClass.item)])
        }
        return [
            "TrackCount": state.trackCount, "DetailsCount": state.progress.detailsCount,
            "MetatextCount": state.progress.titleCount &+ (trouble == nil ? 0 : 1),
            "Uri": state.track?.uri ?? "", "Metadata": state.track?.metadata ?? "",
            "Metatext": trouble ?? state.liveMetadata ?? "", "Duration": state.wholeDuration,
            "BitRate": details.bitRate, "BitDepth": details.bitDepth, "SampleRate": details.sampleRate,
            "Lossless": details.isLossless, "CodecName": details.codec,
        ]
    }

    func perform(_ action: OpenHome.Info, _: ActionCall, on _: isolated Renderer) -> [any UPnPValue]? {
        switch action {
        case .counters, .track, .details, .metatext: nil
        }
    }
}

struct TimeService: RendererService {
    func variables(of state: PlayerState) -> [String: any UPnPValue] {
        let seconds = UInt32(clamping: Int(clamping: state.progress.position.rounded(.down)))
        return ["TrackCount": state.trackCount, "Duration": state.wholeDuration, "Seconds": seconds]
    }

    func perform(_ action: OpenHome.Time, _: ActionCall, on _: isolated Renderer) -> [any UPnPValue]? {
        switch action {
        case .time: nil
        }
    }
}

extension PlayerState {
    fileprivate var wholeDuration: UInt32 { UInt32(clamping: Int(clamping: duration ?? 0)) }
}
