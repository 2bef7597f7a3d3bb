import BeamKit
import HubLive
import MediaModel

/// Serves this machine's screen to BeamRoom viewers.
struct BeamHosting: ScreenServer, BeamHostDelegate {
    let host: BeamHost
    let share: ScreenShare
    let transport: ScreenViewer.Transport

    var port: UInt16 { host.controlPort }

    func run() async throws { try await host.run(delegate: self) }

    func admit(_ viewer: BeamIdentity, named name: String?) async throws {
        try await share.admit(viewer.address, code: viewer.code, name: name ?? "BeamRoom app", by: transport)
    }

    func stream(to recipient: BeamRecipient) async throws {
        try await share.feed(
            recipient.viewer.address, code: recipient.viewer.code, through: BeamSink(recipient: recipient),
            keyframeRequests: recipient.keyframeRequests)
    }
}

/// BeamRoom has no sound and no reports, and its stock viewer cannot ask for a keyframe.
private struct BeamSink: LiveSink {
    let recipient: BeamRecipient
    let keyframeInterval: Duration? = .seconds(2)

    func send(_ picture: LivePicture) { recipient.send(picture.video, width: picture.width, height: picture.height) }
}
