import HearthNet
import Synchronization

/// One device's sound, and everyone who is listening to it. A device has only one stream to give.
final class ListeningSession: Sendable {
    typealias Sink = @Sendable (SoundPacket) -> Void

    private static let listenerLimit = 16

    private struct State {
        var sinks: [String: Sink] = [:]
        /// In milliseconds, by listener.
        var latencies: [String: Int] = [:]
        var lipSync: LipSync
        /// The newest stream, which may be ending.
        var stream: Stream?
        var problem: Failure?
    }

    private struct Stream {
        let task: Task<Void, Never>
        /// Settled only by a failure.
        let outcome: Promise<Void>
    }

    private let device: Device
    private let core: Core
    private let state: Mutex<State>

    init(of device: Device, offset: Int, core: Core) {
        (self.device, self.core) = (device, core)
        state = Mutex(State(lipSync: LipSync(offset: offset)))
    }

    var status: ListeningStatus {
        state.withLock {
            ListeningStatus(
                device: device.id, listeners: $0.sinks.count, videoDelay: $0.lipSync.videoDelay,
                offset: $0.lipSync.offset, problem: $0.problem?.description)
        }
    }

    /// Feeds `sink` until cancelled. The first listener takes the device's sound, and the last gives it back.
    func listen(as id: String, to source: any SoundSource, sink: @escaping Sink) async throws {
        let stream = try state.withLock { state in
            guard state.sinks.count < Self.listenerLimit else {
                throw Failure(.limit, "At most \(Self.listenerLimit) people can listen to a device at once.")
            }
            let running = state.sinks.isEmpty || state.problem != nil ? nil : state.stream
            let stream = running ?? start(source, after: state.stream)
            (state.sinks[id], state.stream, state.problem) = (sink, stream, nil)
            return stream
        }
        announce()
        do {
            try await stream.outcome.value
        } catch {
            await leave(id)
            throw error
        }
    }

    /// Takes a listener's measurement of itself. False if there is no such listener.
    func report(latency: Int?, of id: String) -> Bool {
        adjust { state in
            guard state.sinks[id] != nil else { return false }
            state.latencies[id] = latency
            return true
        }
    }

    func setOffset(_ offset: Int) { adjust { $0.lipSync.offset = offset } }

    private func leave(_ id: String) async {
        let ending = adjust { state in
            (state.sinks[id], state.latencies[id]) = (nil, nil)
            return state.sinks.isEmpty ? state.stream?.task : nil
        }
        ending?.cancel()
        await ending?.value
    }

    /// An earlier stream is waited for, since its goodbye would end this one.
    private func start(_ source: any SoundSource, after earlier: Stream?) -> Stream {
        let outcome = Promise<Void>()
        let task = core.tasks.spawn { [self] in
            await earlier?.task.value
            do {
                try await source.streamSound(videoDelay: { .milliseconds(self.state.withLock(\.lipSync.videoDelay)) }) {
                    packet in
                    for sink in self.state.withLock({ Array($0.sinks.values) }) { sink(packet) }
                }
            } catch let failure as Failure where !Task.isCancelled {
                state.withLock { $0.problem = failure.concerning(device.name) }
                outcome.fail(failure)
            }
        }
        return Stream(task: task, outcome: outcome)
    }

    private func adjust<Value: Sendable>(_ edit: (inout State) -> Value) -> Value {
        let before = status
        defer { if status != before { announce() } }
        return state.withLock { state in
            defer { state.lipSync.follow(latencies: Array(state.latencies.values)) }
            return edit(&state)
        }
    }

    private func announce() { core.events.send("listening", status) }
}
