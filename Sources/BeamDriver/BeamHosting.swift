import BeamKit
import HearthNet
import MediaEngine

extension ScreenShare: BeamHostDelegate {
    package func admit(_ viewer: BeamIdentity, named name: String?) async throws {
        let key = GuestList.Key(address: viewer.address, secret: viewer.code)
        try audience.update {
            try $0.ask(key, name: name ?? "BeamRoom app", code: viewer.code, transport: .beamroom, now: .now)
        }
        while true {
            switch try audience.update({ try $0.check(key, now: .now) }).state {
            case .waiting: try await Task.sleep(for: .milliseconds(100))
            case .approved, .watching: return
            case .refused, .gone: throw Failure(.forbidden, "The screen's owner said no.")
            }
        }
    }

    package func stream(to recipient: BeamRecipient) async throws {
        let key = GuestList.Key(address: recipient.viewer.address, secret: recipient.viewer.code)
        let seat = try takeSeat(for: key)
        defer { release(seat, of: key) }
        try await feed(BeamSink(recipient: recipient), of: key, in: seat) { subscription in
            for await _ in recipient.keyframeRequests { subscription.requestKeyframe() }
        }
        if try audience.update({ try $0.check(key, now: .now) }).state == .refused {
            throw Failure(.forbidden, "The screen's owner removed this viewer.")
        }
    }
}

/// BeamRoom has no sound and no reports, and its stock viewer cannot ask for a keyframe.
private struct BeamSink: ScreenSink {
    let recipient: BeamRecipient
    let linkRate: Int? = nil
    let keyframeInterval: Duration? = .seconds(2)
    let idleInterval: Duration? = nil

    func send(_ frame: ScreenFrame) { recipient.send(frame.video, width: frame.width, height: frame.height) }
    func send(_ sound: ScreenSound) {}
}
