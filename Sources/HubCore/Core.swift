import Glibc
import HearthBase
import HearthNet
import HearthStore
import MediaModel

/// What every feature and driver shares: saved state, the network, the devices on it, and the ways out to browsers and players.
package final class Core: Sendable {
    package struct Options: Sendable {
        /// What the hub calls itself to other devices.
        package var name = Core.usualName
        package var folders = Folders()
        package var interfaces: [String] = []
        /// The media port. A lone command takes a spare one, and only when it needs it.
        package var mediaPort: UInt16 = 0
        /// True under `serve`, false for a lone command.
        package var isServing = false
        /// How long a player may be gone before its conversions and files are freed. A page reloads, and a TV restarts.
        package var departureGrace = Duration.seconds(60)
        package var soundClock: any SoundClock = MonotonicClock()

        package init() {}
    }

    /// What the hub asks to be called by mDNS, before `.local`.
    package static let localName = "hearthcast"
    package static let storeFile = "state.db"

    /// Gains a step with each release that changes any table or saved record, so that an older version refuses the file
    /// before it has changed anything.
    private static let format = Schema(
        component: "format", migrations: ["1": "", "2": "", "3": "", "4": "", "5": "", "6": "", "7": ""])

    package let options: Options
    package let store: Store
    package let settings: Settings
    package let network: Network
    package let mdns: MulticastDNS
    package let events = HubEvents()
    package let tasks = TaskPool()
    package let supervisor: Supervisor
    package let devices: Devices
    package let remoteMemory: RemoteMemory
    package let mediaPort: MediaPort
    package let casts: CastFiles

    package init(_ options: Options) throws {
        self.options = options
        store = try Self.openStore(in: options.folders.state)
        if let notice = store.recoveryNotice { Log.note(notice) }
        settings = Settings(store: store)
        remoteMemory = RemoteMemory(settings: settings)
        network = Network(only: options.interfaces)
        mdns = MulticastDNS(network: network, host: Self.localName)
        supervisor = Supervisor(tasks: tasks)
        let discovery = Discovery(
            network: network, mdns: mdns, tasks: tasks, supervisor: supervisor, isServing: options.isServing)
        devices = try Devices(
            saved: SavedDevices(store: store), settings: settings, discovery: discovery, events: events,
            isServing: options.isServing)
        mediaPort = MediaPort(number: options.mediaPort, network: network, supervisor: supervisor)
        casts = CastFiles(store: store, isServing: options.isServing)
        mediaPort.mountAcrossOrigins(CastFiles.prefix) { [casts] in try await casts.respond(to: $0) }
    }

    /// Opens the saved state in a folder, and refuses that of a newer version.
    package static func openStore(in folder: String) throws -> Store {
        try Store(
            path: folder + "/" + storeFile, schemas: [format, Settings.schema, SavedDevices.schema, CastFiles.schema])
    }

    package static var hostName: String { String(filledBy: { buffer, size in _ = gethostname(buffer, size - 1) }) }

    /// What this machine calls itself to others, unless it is given a name.
    package static var usualName: String { "\(Product.name) on \(hostName)" }
}
