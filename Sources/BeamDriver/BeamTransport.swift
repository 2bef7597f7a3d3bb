import BeamKit
import HearthNet
import HubLive
import MediaModel

struct BeamTransport: ScreenTransport {
    let name = ScreenViewer.Transport(rawValue: BeamDeviceDriver.name)
    let title = "BeamRoom"
    let serviceType = BeamRoom.serviceType
    let usualPort = BeamRoom.controlPort
    let caution: String? = "BeamRoom is not encrypted: others on this network can see the picture."

    func feed(from host: Endpoint, viewerName: String) -> any ScreenFeed {
        BeamFeed(viewer: BeamViewer(host: host, name: viewerName))
    }

    func server(of share: ScreenShare, on network: Network) throws -> any ScreenServer {
        BeamHosting(host: try BeamHost(network: network), share: share, transport: name)
    }
}

private struct BeamFeed: ScreenFeed {
    let viewer: BeamViewer

    var code: String { viewer.code }

    func run(into output: any LiveOutput) async throws {
        try await viewer.run { event in
            switch event {
            case .frame(let frame): output.send(LivePicture(frame, capturedAt: .now), to: .full)
            case .interrupted: output.noteInterruption()
            case .paired: break
            }
        }
    }

    func requestKeyframe() { viewer.requestKeyframe() }
}
