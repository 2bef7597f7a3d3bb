import HearthBase
import HubCore
import Synchronization

/// The remotes of TVs. `device` is always as the user gave it: a name, an id, an address or nil.
package final class Remotes: Sendable {
    package let holds: KeyHolds
    private let core: Core
    private let memory: RemoteMemory
    private let icons: IconCache

    package init(_ core: Core) {
        self.core = core
        memory = core.remoteMemory
        icons = IconCache(folder: core.options.folders.cache + "/icons")
        holds = KeyHolds(tasks: core.tasks)
    }

    package func forget(_ device: Device) async throws {
        await icons.forget(device)
        try memory.forget(device)
    }

    /// Runs `work` on one capability of the remote that the user means. Errors name the device.
    package func using<Interface, Value>(
        _ capability: Capability<Interface>, of device: String?, work: (Interface) async throws -> Value
    ) async throws -> Value {
        try await core.devices.using(device, as: .remote) { try await work($0.require(capability)) }
    }

    /// A device without a tuner has none.
    package func channels(on device: String?) async throws -> [RemoteChannel] {
        try await core.devices.using(device, as: .remote) { try await $0.offering(.channels)?.channels() ?? [] }
    }

    /// Switching on does not wait to hear from the device, which may be too deeply asleep to answer.
    package func setPower(on: Bool, of wanted: String?) async throws {
        guard on else { return try await using(.power, of: wanted) { try await $0.setPower(on: false) } }
        let device = try await core.devices.known(wanted, as: .remote)
        let remote = try device.require(.power)
        do {
            try await withThrowingTaskGroup(of: Void.self) { group in
                group.addTask { try await remote.setPower(on: true) }
                group.addTask { try await self.powerOnIfMoved(device) }
                defer { group.cancelAll() }
                try await group.next()
            }
        } catch let failure as Failure {
            throw failure.concerning(device.name)
        }
        if core.options.isServing { await core.devices.discovery.confirm([device]) }
    }

    /// A TV that wakes may be given a new address, where only a search finds it.
    private func powerOnIfMoved(_ device: Device) async throws {
        while true {
            try await Task.sleep(for: .seconds(2))
            core.devices.discovery.start()
            if let found = core.devices[device.id], found.isOnline, found.summary.address != device.summary.address {
                return try await found.require(.power).setPower(on: true)
            }
        }
    }

    package func hold(_ key: String, on device: String?) async throws -> String {
        try await using(.keys, of: device) { try await holds.begin(key, on: $0) }
    }

    /// The most recently used come first.
    package func apps(on device: String?) async throws -> [RemoteApp] {
        try await withLauncher(device) { remote, device in memory.ordered(try await remote.apps(), on: device) }
    }

    package func icon(of app: String, on wanted: String?) async throws -> AppIcon {
        let device = try await core.devices.known(wanted, as: .remote)
        return try await icons.icon(of: app, on: device) {
            try await using(.apps, of: device.id) { try await $0.icon(of: app) }
        }
    }

    /// The app or input that `launch` would open.
    package func app(named name: String, on device: String?) async throws -> RemoteApp {
        try await withLauncher(device) { remote, _ in try await Self.app(named: name, on: remote) }
    }

    /// Opens an app or an input, given by its id or name, and returns it.
    package func launch(_ name: String, contentID: String?, mediaType: String?, on device: String?) async throws
        -> RemoteApp
    {
        try await withLauncher(device) { remote, device in
            let app = try await Self.app(named: name, on: remote)
            try await remote.launch(app.id, contentID: contentID, mediaType: mediaType)
            memory.noteUse(of: app.id, on: device)
            return app
        }
    }

    /// Reports a remote's state and then each change, until cancelled. It goes on through sleep and changes of address.
    package func watch(_ wanted: String?, report: @escaping @Sendable (RemoteState) async -> Void) async throws {
        let id = try await core.devices.known(wanted, as: .remote).id
        while !Task.isCancelled {
            let device = try await core.devices.known(id, as: .remote)
            let remote = try device.require(.state)
            try await race(
                { await remote.watch { await report(self.digest($0, from: device)) } },
                {
                    for await _ in self.core.devices.changes() {
                        if self.core.devices[id]?.summary.address != device.summary.address { return }
                    }
                })
        }
    }

    /// Sends the `remote` event for each remote that is online, for as long as anyone would hear it.
    package func run() async throws {
        let watchers = Mutex<[String: Task<Void, Never>]>([:])
        @Sendable func updateWatchers() {
            watchers.withLock { watchers in
                let remotes = core.events.hasListeners ? core.devices.offering(.state) : []
                let wanted = Set(remotes.map(\.id))
                for id in watchers.keys where !wanted.contains(id) { watchers.removeValue(forKey: id)?.cancel() }
                for id in wanted where watchers[id] == nil {
                    watchers[id] = core.tasks.spawn { [self] in
                        try await watch(id) { self.core.events.send(.remote(device: id, $0)) }
                    }
                }
            }
        }
        try await race(
            { for await _ in self.core.devices.changes() { updateWatchers() } },
            { for await _ in self.core.events.listenerChanges() { updateWatchers() } })
    }

    /// Apps that are opened with the TV's own remote count as used, and a TV that has gone silent is looked for.
    private func digest(_ result: Result<RemoteState, Failure>, from device: Device) -> RemoteState {
        switch result {
        case .success(let state):
            if let app = state.app { memory.noteUse(of: app.id, on: device) }
            return state
        case .failure(let failure):
            if failure.isAboutConnection { core.devices.discovery.doubt(device) }
            return RemoteState(unknownBecause: failure.concerning(device.name))
        }
    }

    private func withLauncher<Value>(
        _ device: String?, work: (any AppLauncher, Device) async throws -> Value
    ) async throws -> Value {
        try await core.devices.using(device, as: .remote) { device in
            try await work(device.require(.apps), device)
        }
    }

    /// A device may refuse its list and still launch, so what looks like an id is tried in any case.
    private static func app(named name: String, on remote: any AppLauncher) async throws -> RemoteApp {
        guard let unlisted = remote.app(withID: name) else { return try await remote.apps().app(named: name) }
        let listed = await attempt("Listing the apps", remote.apps)
        return listed?.first { $0.id == name || $0.name == name } ?? unlisted
    }
}
