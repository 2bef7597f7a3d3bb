import HearthBase
import HearthNet
import SimulatorSupport
import Synchronization
import UPnPKit

/// A simulated player's RenderingControl.
final class Amplifier: Sendable {
    let settings = Mutex((volume: 20, isMuted: false))
    private let events = EventPublisher(lastChange: .renderingControl)

    var volume: Int { settings.withLock(\.volume) }
    var isMuted: Bool { settings.withLock(\.isMuted) }

    func adjust(volume: Int? = nil, isMuted: Bool? = nil) {
        settings.withLock { settings in
            settings.volume = volume ?? settings.volume
            settings.isMuted = isMuted ?? settings.isMuted
            events.publish(["Volume": settings.volume, "Mute": settings.isMuted])
        }
    }

    var service: HostedService {
        adjust()
        return HostedService(RenderingControl.self, events: events) { [self] action, call in
            switch action {
            case .getVolume: return [volume]
            case .getMute: return [isMuted]
            case .setVolume: adjust(volume: call.int("DesiredVolume"))
            case .setMute: adjust(isMuted: call.bool("DesiredMute"))
            case .listPresets, .selectPreset: throw UPnPFault.invalidAction
            }
            return []
        }
    }
}

extension HostedService {
    /// A ConnectionManager that lists these types, with the empty entries that real lists have.
    static func sink(_ types: [String]) -> HostedService {
        HostedService(ConnectionManager.self) { action, _ in
            guard action == .getProtocolInfo else { throw UPnPFault.invalidAction }
            return ["", types.map { "http-get:*:\($0):*," }.joined(separator: ",")]
        }
    }
}

extension HostedDevice {
    /// Serves and announces the device until cancelled.
    ///
    /// - Parameter intercept: May answer a request in the device's place.
    func serve(
        on server: HTTPServer, at address: IPv4Address, mood: MoodSwitch,
        intercept: @escaping @Sendable (HTTPRequest) -> HTTPResponse? = { _ in nil }
    ) async throws {
        let host = DeviceHost(network: Network(only: [address.description]), port: server.port)
        try await race(
            host.run, { try await host.offer([self]) },
            {
                try await server.run(
                    mood.applied {
                        if let early = intercept($0) { early } else { await host.respond(to: $0) ?? .notFound }
                    })
            })
    }
}

/// Calls `step` often, until cancelled.
func keepTicking(_ step: () -> Void) async throws {
    while true {
        step()
        try await Task.sleep(for: .milliseconds(50))
    }
}
