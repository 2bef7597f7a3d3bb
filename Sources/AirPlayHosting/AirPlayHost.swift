import HearthBase
import HubCore
import HubLive
import Synchronization

/// The rooms that are AirPlay speakers, each through a shairport-sync of its own.
package final class AirPlayHost: RoomReceivers {
    /// What the hub can do with a room.
    package struct RoomAccess: Sendable {
        let playback: any LivePlayback
        let outlets: SoundOutlets
        let setVolume: @Sendable (_ room: String, _ level: Int) async throws -> Void

        package init(
            playback: any LivePlayback, outlets: SoundOutlets,
            setVolume: @escaping @Sendable (_ room: String, _ level: Int) async throws -> Void
        ) {
            self.playback = playback
            self.outlets = outlets
            self.setVolume = setVolume
        }
    }

    private static let passwordBytes = 100
    private static let startingTime = Duration.seconds(5)

    private let core: Core
    private let room: RoomAccess
    private let saved: SavedList<SavedReceiver>
    private let slots = PortSlots()
    /// The port on which each listens, or why it does not. One that is starting has neither.
    private let outcomes = Mutex<[SavedReceiver: Result<UInt16, Failure>]>([:])
    private let changes = Broadcast<Void>()

    package init(_ core: Core, room: RoomAccess) {
        self.core = core
        self.room = room
        saved = SavedList(core.settings, key: "airplay.rooms") { [changes, events = core.events] in
            Self.announce(to: changes, and: events)
        }
    }

    package func all() throws -> [ReceiverStatus] { try saved.all().map(status) }

    package func switchOn(_ wanted: String?, password: String?) async throws -> ReceiverStatus {
        if let lack = ShairportSetup.lack { throw lack }
        if let password, password.utf8.count > Self.passwordBytes || password != password.printable {
            throw Failure(.invalid, "A password must be one line of at most \(Self.passwordBytes) bytes.")
        }
        let device = try await core.devices.known(wanted, as: .player)
        try device.checkIsLasting()
        for feature in [Feature.live, .audio] where !device.summary.features.contains(feature) {
            throw Failure.cannot(feature, device: device.name)
        }
        let receiver = try saved.edit { all in
            let index = all.firstIndex { device.isKnown(as: $0.device) } ?? all.endIndex
            if index == all.endIndex {
                guard all.count < PortSlots.count else {
                    throw Failure(.limit, "At most \(PortSlots.count) rooms can be AirPlay speakers.")
                }
                all.append(SavedReceiver(device: device.id, name: device.name, identity: [UInt8].random(count: 16).hex))
            }
            if let password { all[index].password = password.nonEmpty }
            return all[index]
        }
        if core.options.isServing { await awaitStart(of: receiver) }
        return status(of: receiver)
    }

    package func switchOff(_ wanted: String?) async throws -> [ReceiverStatus] {
        // A room may have left the list of devices.
        if let wanted, core.devices.device(savedAs: wanted) == nil,
            try saved.all().contains(where: { $0.device == wanted })
        {
            try saved.edit { $0.removeAll { $0.device == wanted } }
        } else {
            try forget(await core.devices.known(wanted, as: .player))
        }
        return try all()
    }

    package func forget(_ device: Device) throws { try saved.edit { $0.removeAll { device.isKnown(as: $0.device) } } }

    package func diagnose() -> [Finding] {
        guard let lack = ShairportSetup.lack else { return [] }
        let isWanted = attempt("Reading the AirPlay speakers", saved.all)?.isEmpty == false
        return [Finding("software", isWanted ? .problem : .note, lack.message, advice: lack.hint)]
    }

    /// Keeps a speaker running for each room that is switched on, until cancelled.
    @Sendable package func run() async throws {
        try await runTaskPerKey(changes: changes.subscribe(keeping: 1, startingWith: ())) {
            Set(try saved.all())
        } job: { [self] receiver in
            await core.supervisor.keep("AirPlay to \(status(of: receiver).name)") { try await self.serve(receiver) }
            note(nil, of: receiver)
        }
    }

    private func serve(_ receiver: SavedReceiver) async throws {
        do {
            let ports = try slots.take()
            defer { slots.release(ports) }
            let folder = "\(core.options.folders.cache)/airplay/\(ports.control)"
            let setup = ShairportSetup(saved: receiver, ports: ports, folder: folder)
            try await RoomSpeaker(setup: setup, core: core, room: room).run { [self] in
                note(.success(ports.control), of: receiver)
            }
        } catch  where !Task.isCancelled {
            note(.failure(Failure(error)), of: receiver)
            throw error
        }
    }

    private func awaitStart(of receiver: SavedReceiver) async {
        await attempt("Waiting for an AirPlay speaker") {
            try await withDeadline(Self.startingTime, waitingFor: ShairportSetup.program) { [self] in
                for await _ in changes.subscribe(keeping: 1, startingWith: ()) {
                    if outcomes.withLock({ $0[receiver] != nil }) { return }
                }
            }
        }
    }

    private func status(of receiver: SavedReceiver) -> ReceiverStatus {
        let device = core.devices.device(savedAs: receiver.device)
        let name = device?.name ?? receiver.name
        var port: UInt16?
        var problem: String?
        switch outcomes.withLock({ $0[receiver] }) {
        case .success(let number):
            port = number
            if device?.isOnline != true { problem = "The room is away, so phones do not list it." }
        case .failure(let failure): problem = failure.description
        case nil: break
        }
        return ReceiverStatus(
            device: device?.id ?? receiver.device, name: name,
            hasPassword: receiver.password != nil, port: port, problem: problem)
    }

    private func note(_ outcome: Result<UInt16, Failure>?, of receiver: SavedReceiver) {
        outcomes.withLock { $0[receiver] = outcome }
        Self.announce(to: changes, and: core.events)
    }

    private static func announce(to changes: Broadcast<Void>, and events: HubEvents) {
        changes.send(())
        events.send(.receiversChanged)
    }
}
