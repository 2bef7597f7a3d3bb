import HearthNet

/// Remotes and private listening. `device` is always as the user gave it: a name, an id, an address or nil.
package final class RemoteArea: Area {
    package let holds: KeyHolds
    package let listening: Listening
    private let core: Core
    private let roku: RokuAdapter
    private let memory: RemoteMemory
    private let icons: IconCache

    init(_ core: Core) throws {
        self.core = core
        roku = RokuAdapter(network: core.network)
        memory = RemoteMemory(settings: core.settings)
        icons = IconCache(folder: core.options.folders.cache + "/icons")
        holds = KeyHolds(tasks: core.tasks)
        listening = Listening(core, memory: memory)
        core.devices.discovery.register(roku)
    }

    /// Lists the simulated Roku of `serve --demo`, which is never saved.
    package func addSimulatedRoku(at endpoint: Endpoint) async throws {
        try core.devices.found(await roku.facet(at: endpoint, isSimulated: true))
    }

    func forget(_ device: Device) throws {
        try memory.forget(device)
        icons.forget(device)
    }

    /// Runs `work` on the remote that the user means. Errors name the device.
    package func using<Value>(_ device: String?, work: (any RemoteControl) async throws -> Value) async throws -> Value
    {
        try await withRemote(device) { remote, _ in try await work(remote) }
    }

    /// Switching on does not wait to hear from the device, which may be too deeply asleep to answer.
    package func setPower(on: Bool, of wanted: String?) async throws {
        guard on else { return try await using(wanted) { try await $0.setPower(on: false) } }
        let device = try await core.devices.known(wanted, as: .remote)
        let remote = try device.require((any RemoteControl).self, to: "be switched on")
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
                return try await found.require((any RemoteControl).self, to: "be switched on").setPower(on: true)
            }
        }
    }

    package func hold(_ key: String, on device: String?) async throws -> String {
        try await using(device) { try await holds.begin(key, on: $0) }
    }

    /// The most recently used come first.
    package func apps(on device: String?) async throws -> [RemoteApp] {
        try await withRemote(device) { remote, device in memory.ordered(try await remote.apps(), on: device) }
    }

    package func icon(of app: String, on wanted: String?) async throws -> AppIcon {
        let device = try await core.devices.known(wanted, as: .remote)
        return try await icons.icon(of: app, on: device) { try await using(device.id) { try await $0.icon(of: app) } }
    }

    /// Opens an app or an input, given by its id or name, and returns it.
    package func launch(_ name: String, contentID: String?, mediaType: String?, on device: String?) async throws
        -> RemoteApp
    {
        try await withRemote(device) { remote, device in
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
            let remote = try device.require((any RemoteControl).self, to: "act as a remote")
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
    func run() async throws {
        var watchers: [String: Task<Void, Never>] = [:]
        while true {
            let remotes = core.events.hasListeners ? core.devices.all.filter { $0.summary.roles.contains(.remote) } : []
            let wanted = Set(remotes.filter(\.isOnline).map(\.id))
            for id in watchers.keys where !wanted.contains(id) { watchers.removeValue(forKey: id)?.cancel() }
            for id in wanted where watchers[id] == nil {
                watchers[id] = core.tasks.spawn { [self] in
                    try await watch(id) { self.core.events.send("remote", RemoteNews(device: id, state: $0)) }
                }
            }
            try await Task.sleep(for: .seconds(1))
        }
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

    private func withRemote<Value>(
        _ device: String?, work: (any RemoteControl, Device) async throws -> Value
    ) async throws -> Value {
        try await core.devices.using(device, as: .remote) { device in
            try await work(device.require((any RemoteControl).self, to: "act as a remote"), device)
        }
    }

    /// In Limited mode the list may be refused while a launch is not, so what looks like an id is still tried.
    private static func app(named name: String, on remote: any RemoteControl) async throws -> RemoteApp {
        let isInput = name.hasPrefix("tvinput.")
        guard !isInput, name != "dev", UInt32(name) == nil else {
            let listed = try? await remote.apps().first { $0.id == name || $0.name == name }
            return listed ?? RemoteApp(id: name, name: name, isInput: isInput)
        }
        return try await remote.apps().app(named: name)
    }
}

/// The `remote` event.
package struct RemoteNews: Codable, Sendable {
    package let device: String
    package let state: RemoteState
}
