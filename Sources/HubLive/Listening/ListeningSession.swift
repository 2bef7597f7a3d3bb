import HearthBase
import HubCore
import MediaModel
import Synchronization

/// Everyone who is listening to one device, and the lip sync that follows them. A device has only one stream to give.
final class ListeningSession: Sendable {
    private static let listenerLimit = 16

    private struct Listener {
        /// In milliseconds.
        var latency: Int?
        var room: ListeningStatus.Room?
    }

    private struct State {
        var listeners: [String: Listener] = [:]
        var lipSync: LipSync
        var problem: Failure?
        /// With the facet that it comes from.
        var stream: (stream: LiveStream, source: FacetRecord)?
    }

    private let device: Device
    private let core: Core
    private let state: Mutex<State>
    private let updates = Broadcast<ListeningStatus>()

    init(of device: Device, offset: Int, core: Core) {
        self.device = device
        self.core = core
        state = Mutex(State(lipSync: LipSync(offset: offset)))
    }

    var status: ListeningStatus {
        state.withLock { state in
            var status = ListeningStatus(
                device: device.id, videoDelay: state.lipSync.videoDelay, offset: state.lipSync.offset)
            status.listeners = state.listeners.count
            status.problem = state.problem?.description
            status.rooms = state.listeners.values.compactMap { listener in
                guard var room = listener.room else { return nil }
                room.latency = listener.latency
                room.warning = listener.latency.flatMap { state.lipSync.warning(for: room.name, latency: $0) }
                return room
            }.sorted { $0.name < $1.name }
            return status
        }
    }

    /// The status now, and after each change.
    func changes() -> AsyncStream<ListeningStatus> { updates.subscribe(keeping: 1, startingWith: status) }

    /// Counts a listener in for as long as `work` uses the device's stream.
    func join(
        as id: String, to source: any SoundSource, in room: Device? = nil, work: (LiveStream) async throws -> Void
    ) async throws {
        let stream = try adjust { state in
            guard state.listeners.count < Self.listenerLimit else {
                throw Failure(.limit, "At most \(Self.listenerLimit) people can listen to a device at once.")
            }
            let known = state.stream?.source == source.record || !state.listeners.isEmpty ? state.stream : nil
            let stream = known ?? (makeStream(from: source), source.record)
            state.stream = stream
            state.listeners[id] = Listener(room: room.map(ListeningStatus.Room.init))
            state.problem = nil
            return stream.stream
        }
        defer { adjust { $0.listeners[id] = nil } }
        try await work(stream)
    }

    /// Takes a listener's latency. False if there is no such listener.
    @discardableResult
    func report(latency: Int?, of id: String) -> Bool {
        adjust { state in
            state.listeners[id]?.latency = latency
            return state.listeners[id] != nil
        }
    }

    func setOffset(_ offset: Int) { adjust { $0.lipSync.offset = offset } }

    /// Shows why a listener that nobody waits for has stopped.
    func note(_ problem: Failure) { adjust { $0.problem = problem } }

    private func makeStream(from source: any SoundSource) -> LiveStream {
        let sound = source.sound { [self] in .milliseconds(state.withLock(\.lipSync.videoDelay)) }
        return LiveStream(NamedSource(source: sound, name: device.name), tasks: core.tasks) { [self] in note($0) }
    }

    private func adjust<Value: Sendable>(_ edit: (inout State) throws -> Value) rethrows -> Value {
        let before = status
        defer {
            let after = status
            if after != before {
                updates.send(after)
                core.events.send(.listening(after))
            }
        }
        return try state.withLock { state in
            defer { state.lipSync.follow(latencies: state.listeners.values.compactMap(\.latency)) }
            return try edit(&state)
        }
    }
}

/// A source whose failures name its device, since a listener may be another device.
private struct NamedSource: LiveSource {
    let source: any LiveSource
    let name: String

    func run(into output: any LiveOutput) async throws {
        do { try await source.run(into: output) } catch let failure as Failure { throw failure.concerning(name) }
    }
}
