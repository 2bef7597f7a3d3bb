import HearthBase
import HubCore
import MediaEngine
import Realtime
import Synchronization

/// Passes the frames of other machines' screens to browsers by WebRTC. A screen is watched only while a browser watches it.
final class ScreenRelays: Sendable {
    private struct Relay {
        let stream: LiveStream
        let code: String
        var browsers = 0
    }

    private let core: Core
    private let relays = Mutex<[String: Relay]>([:])

    init(_ core: Core) { self.core = core }

    /// Serves a browser until it leaves or `revoked` returns, and returns the code that the screen's owner is shown.
    func add(_ sender: WebRTCSender, to device: Device, until revoked: @escaping @Sendable () async -> Void) throws
        -> String
    {
        let screen = try device.require(.watch)
        let relay = try relays.withLock { relays in
            var relay = relays[device.id] ?? makeRelay(of: screen, device: device)
            guard relay.browsers < GuestList.mostViewers else { throw GuestList.full }
            relay.browsers += 1
            relays[device.id] = relay
            return relay
        }
        core.tasks.spawn { [self] in
            defer {
                sender.close()
                leave(relay.stream, of: device)
            }
            // The owner is asked while the browser connects.
            try await relay.stream.hold {
                try await race({ try await Self.serve(sender, from: relay.stream) }, revoked)
            }
        }
        return relay.code
    }

    private static func serve(_ sender: WebRTCSender, from stream: LiveStream) async throws {
        guard try await sender.connects() else { return }
        try await stream.feed(WebRTCSink(sender)) { subscription in
            for await _ in sender.keyframeRequests { subscription.requestKeyframe() }
        }
    }

    private func makeRelay(of screen: any WatchableScreen, device: Device) -> Relay {
        let feed = screen.feed(viewerName: core.options.name)
        let stream = LiveStream(Recoder(feed), tasks: core.tasks) { [self] failure in
            // The next browser asks anew, with another code.
            relays.withLock { if $0[device.id]?.code == feed.code { $0[device.id] = nil } }
            core.events.send(.screenFailed(device: device.id, code: feed.code, failure.concerning(device.name)))
        }
        return Relay(stream: stream, code: feed.code)
    }

    private func leave(_ stream: LiveStream, of device: Device) {
        relays.withLock { relays in
            guard var relay = relays[device.id], relay.stream === stream else { return }
            relay.browsers -= 1
            relays[device.id] = relay.browsers > 0 ? relay : nil
        }
    }
}
