import HearthBase
import HearthNet
import Hub
import HubCore
import MediaModel
import TestSupport

/// Runs `body` with a hub in this process. A test that calls it needs the trait `sealedNetwork`.
///
/// - Parameters:
///   - state: Its state folder, for a hub that is to be started again. Without one it starts afresh.
///   - isServing: True for the hub of `serve --no-player`, false for that of a lone command.
@discardableResult
package func withHub<Value>(
    state: TemporaryFolder? = nil, isServing: Bool = true, drivers: [any DeviceDriver.Type] = Hub.drivers,
    departureGrace: Duration = Core.Options().departureGrace, soundClock: any SoundClock = MonotonicClock(),
    hasPlayer: Bool = false,
    _ body: (Hub) async throws -> Value
) async throws -> Value {
    let folder = try state ?? TemporaryFolder()
    defer { withExtendedLifetime(folder) {} }
    var options = Hub.Options()
    options.core.folders = Folders(root: folder.path)
    options.core.isServing = isServing
    options.core.mediaPort = isServing ? MediaPort.usual : 0
    options.core.departureGrace = departureGrace
    options.core.soundClock = soundClock
    options.player.isEnabled = hasPlayer
    let hub = try Hub(options, drivers: drivers)
    do {
        if isServing { try hub.core.mediaPort.open() }
        let value = try await running({ if isServing { try await hub.run() } }, during: { try await body(hub) })
        await hub.shutDown()
        return value
    } catch {
        await hub.shutDown()
        throw error
    }
}

extension Hub {
    /// Adds what is at an address as `devices add` does, once it answers.
    @discardableResult
    package func add(_ address: String) async throws -> Device {
        try await firstFound("a device answers at \(address)") {
            await attempt("Adding \(address)") {
                try await devices.discovery.add(address, namedBy: .commandLine).first
            }
        }
    }
}

extension Hub {
    /// Has the drivers take up an announcement at once, where multicast would take a second.
    package func hear(_ sighting: MDNSSighting) async throws {
        for driver in devices.discovery.drivers
        where type(of: driver).signs.contains(.mdns(type: sighting.service.type)) {
            for facet in try await driver.probe(.service(sighting)) { try devices.found(facet) }
        }
    }
}

extension NetworkInterface {
    /// This machine on the sealed network.
    package static var sealed: NetworkInterface {
        get throws {
            guard let interface = Network().lan.first else { throw Failure(.system, "There is no network.") }
            return interface
        }
    }
}
