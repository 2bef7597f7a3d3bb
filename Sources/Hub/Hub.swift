import AirPlayDriver
import AirPlayHosting
import BeamDriver
import ChromecastDriver
import HearthBase
import HubControl
import HubCore
import HubHome
import HubLive
import HubLocal
import HubRemotes
import HubRooms
import RokuDriver
import SendspinDriver
import SendspinHosting
import UPnPDriver
import UPnPHosting

/// Everything that Hearthcast can do, for `serve` or for the length of one command. It only assembles.
package final class Hub: Sendable {
    package struct Options: Sendable {
        package var core = Core.Options()
        package var server = MediaServer.Options()
        package var player = LocalPlayer.Options()
        package var household = Household.Options()

        package init() {}
    }

    /// A new protocol is added here.
    package static let drivers: [any DeviceDriver.Type] = [
        RokuDeviceDriver.self, UPnPDeviceDriver.self, BeamDeviceDriver.self, SharedScreenDriver.self,
        SendspinDeviceDriver.self, ChromecastDeviceDriver.self, AirPlayDeviceDriver.self,
    ]

    private static var keys: [any KeyNames.Type] { drivers.compactMap { $0.keys } }

    /// The keys of every driver's remote, each once.
    package static var keyNames: [String] {
        var seen: Set<String> = []
        return keys.flatMap { $0.names }.filter { seen.insert($0).inserted }
    }

    /// Throws unless some driver's remote has this key.
    package static func check(key: String) throws {
        guard keys.contains(where: { $0.knows(key) }) else { throw Failure.unknownKey(key, among: keyNames) }
    }

    package static var screenTransports: [any ScreenTransport] {
        drivers.compactMap { ($0 as? any ScreenDriver.Type)?.transport }
    }

    package let core: Core
    package let remotes: Remotes
    package let playback: Playback
    package let rooms: Rooms
    package let household: Household
    package let listening: Listening
    package let screens: Screens
    package let server: MediaServer
    package let tabs: Tabs
    package let leaders: any LeaderAccess
    private let host: UPnPHost
    private let airPlay: AirPlayHost

    package var devices: Devices { core.devices }
    package var receivers: any RoomReceivers { airPlay }

    /// Opens the saved state. Every command pays for this, so each part leaves anything costly for its first use.
    package init(_ options: Options, drivers: [any DeviceDriver.Type] = Hub.drivers) throws {
        core = try Core(options.core)
        remotes = Remotes(core)
        server = try MediaServer(core, options: options.server)
        playback = try Playback(core, library: server.library)
        listening = Listening(core, playback: playback)
        rooms = try Rooms(core, playback: playback, outlets: listening.outlets, decoding: options.player.output)
        household = try Household(
            core, playback: playback, rooms: rooms, remotes: remotes, library: server.library,
            options: options.household)
        screens = Screens(core, playback: playback, transports: Self.screenTransports)
        tabs = Tabs(devices: core.devices)
        let player = LocalPlayer(core, options: options.player, stations: playback.stations.changes)
        host = UPnPHost(core, server: server, player: player, playback: playback)
        leaders = SendspinHost(core, player: player)
        airPlay = AirPlayHost(
            core,
            room: .init(playback: playback, outlets: listening.outlets) { [rooms] room, level in
                _ = try await rooms.volume(room, level: level, change: nil)
            })
        for driver in drivers { core.devices.discovery.register(try driver.init(core)) }
    }

    /// Runs the services of `serve` until cancelled.
    package func run() async throws {
        try core.mediaPort.open()
        devices.discovery.start()
        let services: [String: Supervisor.Service] = [
            "The library": server.run, "Following remotes": remotes.run, "Following players": playback.run,
            "Keeping groups": rooms.run, "AirPlay": airPlay.run,
        ]
        let all = [services, host.services, household.services] + devices.discovery.drivers.map(\.services)
        await withDiscardingTaskGroup { group in
            for (name, service) in all.joined() {
                group.addTask { await self.core.supervisor.keep(name, service) }
            }
        }
        await untilCancelled()
    }

    /// Runs the drivers' simulated devices until cancelled.
    package func demonstrate() async throws {
        try await withThrowingDiscardingTaskGroup { group in
            for driver in devices.discovery.drivers { group.addTask { try await driver.demonstrate() } }
        }
    }

    package func inspector() throws -> any ServiceInspector {
        for case let inspector as any ServiceInspector in devices.discovery.drivers { return inspector }
        throw Failure.cannot(.inspect, device: "The device")
    }

    /// Pairs with the device that shows this token.
    package func pair(token: String) async throws -> Device {
        for case let driver as any TokenPairing in devices.discovery.drivers {
            return try await driver.pair(token: token)
        }
        throw Failure(.unsupported, "No device is paired with by a token.")
    }

    /// Looks for the reasons why nothing is found or heard.
    package func diagnose() async -> [Finding] {
        async let software = SoftwareChecks.run()
        async let disks = server.diagnose()
        return await core.diagnose() + disks + software + airPlay.diagnose()
    }

    /// Removes a device and all that is saved of it. One that is still on the network comes back when it is next heard.
    package func forget(_ device: Device) async throws {
        try await rooms.forget(device)
        if device.records.isEmpty {
            try await playback.forget(device)
        } else {
            try devices.forget(device)
            // A queue that is left behind is dropped in time, as that of any player that is no longer listed.
            await attempt("Dropping a player's queue") { try await playback.forget(device) }
        }
        await attempt("Dropping a room's timers and history") { try await household.forget(device) }
        attempt("Dropping a room's AirPlay speaker") { try airPlay.forget(device) }
        await attempt("Dropping a remote's settings") { try await remotes.forget(device) }
    }

    /// Ends what was started on demand, and waits for it.
    package func shutDown() async { await core.tasks.cancelAndWait() }
}
