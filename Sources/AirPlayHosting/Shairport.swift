import AirPlayKit
import FoundationEssentials
import HearthBase
import HearthNet
import MediaModel

/// A shairport-sync as a source of live music. Each run is a new process, and so hangs up on the former's sender.
struct Shairport: LiveSource {
    private static let startingTime = Duration.seconds(10)
    private static let frameBytes = 4

    let setup: ShairportSetup
    /// With its id, which each version of shairport-sync derives in its own way.
    let onListening: @Sendable ([UInt8]) -> Void
    /// From 0 to 100.
    let onVolume: @Sendable (Int) -> Void

    func run(into output: any LiveOutput) async throws {
        if let lack = ShairportSetup.lack { throw lack }
        let metadata = try await setup.prepare()
        var children: [ChildProcess] = []
        var failure: (any Error)?
        do {
            let bus = try ChildProcess(
                [
                    ShairportSetup.busProgram, "--nofork", "--print-address", "--config-file",
                    setup.busConfigurationPath,
                ],
                isServer: true)
            children.append(bus)
            var environment = ProcessInfo.processInfo.environment
            environment["DBUS_SYSTEM_BUS_ADDRESS"] = try await address(of: bus)
            let receiver = try ChildProcess(
                [ShairportSetup.program, "-c", setup.configurationPath], environment: environment, isServer: true)
            children.append(receiver)
            try await race(
                awaitListening,
                {
                    try await passSound(of: receiver, to: output)
                    throw try await Self.end(of: receiver, named: ShairportSetup.program)
                },
                { try await passMetadata(from: metadata, to: output) },
                { throw try await Self.end(of: bus, named: ShairportSetup.busProgram) })
        } catch {
            failure = error
        }
        // Its ports are free only once it has gone.
        await despiteCancellation(within: .seconds(3)) { [children] in
            for child in children.reversed() {
                child.stop()
                _ = try await child.status
            }
            try await setup.cleanUp()
        }
        if let failure { throw failure }
    }

    private func address(of bus: ChildProcess) async throws -> String {
        let printed = try await withDeadline(Self.startingTime, waitingFor: ShairportSetup.busProgram) {
            try await bus.output.read()
        }
        guard let printed else { throw try await Self.end(of: bus, named: ShairportSetup.busProgram) }
        return String(decoding: printed, as: UTF8.self).trimmed
    }

    @Sendable private func awaitListening() async throws {
        let id = try await withDeadline(Self.startingTime, waitingFor: ShairportSetup.program) {
            while true {
                do {
                    return try await ReceiverID.ask(at: Endpoint(.loopback, port: setup.ports.control))
                } catch let failure as Failure where failure.isAboutConnection {
                    // It is still starting.
                    try await Task.sleep(for: .milliseconds(20))
                }
            }
        }
        onListening(id)
        await untilCancelled()
    }

    private func passSound(of receiver: ChildProcess, to output: any LiveOutput) async throws {
        var pending: [UInt8] = []
        while let bytes = try await receiver.output.read() {
            pending += bytes
            let whole = pending.count - pending.count % Self.frameBytes
            let samples = pending[..<whole].withUnsafeBytes { Array($0.bindMemory(to: Int16.self)) }
            pending.removeFirst(whole)
            output.send(.samples(samples))
        }
    }

    private func passMetadata(from pipe: Descriptor, to output: any LiveOutput) async throws {
        var reader = MetadataReader()
        var sender = SenderState()
        while let bytes = try await pipe.read() {
            for text in reader.items(completedBy: bytes) {
                let item = await attempt("Reading AirPlay's metadata") {
                    try await computing(size: text.count) { try MetadataItem(parsing: text) }
                }
                switch item.flatMap({ sender.note($0) }) {
                case .music(let music): output.send(music)
                case .volume(let level): onVolume(level)
                case nil: break
                }
            }
        }
    }

    /// Waits for a child's end.
    private static func end(of child: ChildProcess, named name: String) async throws -> Failure {
        let status = try await child.status
        // After a signal, its last words are about something else.
        let complaint = status < 128 ? child.lastComplaint : nil
        return Failure(.system, "\(name) ended with status \(status)" + (complaint.map { ": \($0)" } ?? "."))
    }
}
