import HearthBase
import HearthNet
import Synchronization

/// What a BeamRoom host leaves to its user: who may watch, and what they see.
package protocol BeamHostDelegate: Sendable {
    /// Returns once the viewer is accepted, however long its owner takes. An error's message is the refusal.
    func admit(_ viewer: BeamIdentity, named name: String?) async throws
    /// Feeds `recipient` until its `keyframeRequests` end. Throwing ends the pairing.
    func stream(to recipient: BeamRecipient) async throws
}

/// Serves BeamRoom viewers. Unlike the stock host it serves several, and only at the address of an accepted pairing.
package final class BeamHost: Sendable {
    private let listener: SocketListener
    private let socket: UDPSocket
    private let network: Network
    private let timing: BeamTiming
    private let pairings = Mutex(BeamPairings())
    private let resizes = Broadcast<BeamIdentity>()
    private let removals = Broadcast<BeamIdentity>()

    /// Takes the preferred ports, or any free ones. Viewers learn both.
    package init(
        network: Network, controlPort: UInt16 = BeamRoom.controlPort, mediaPort: UInt16 = BeamRoom.mediaPort,
        timing: BeamTiming = BeamTiming()
    ) throws {
        listener = try listening(preferring: [controlPort] + SparePorts.tcp) { try SocketListener(port: $0) }
        socket = try listening(preferring: [mediaPort] + SparePorts.udp) { try UDPSocket(port: $0) }
        self.network = network
        self.timing = timing
    }

    package var controlPort: UInt16 { listener.port }

    /// Serves until cancelled.
    package func run(delegate: some BeamHostDelegate) async throws {
        let connections = Atomic(0)
        try await race(
            {
                await self.listener.serve { stream in
                    defer { connections.subtract(1, ordering: .relaxed) }
                    let count = connections.add(1, ordering: .relaxed)
                    let connection = BeamConnection(stream: stream)
                    guard self.network.owns(stream.local.address) else { return }
                    guard count.newValue <= Limits.connections else {
                        return try await connection.send(.refused(message: Limits.tooManyConnections))
                    }
                    try await self.serve(connection, delegate: delegate)
                }
            },
            { try await self.answerGreetings(delegate: delegate) },
            {
                while true {
                    try await Task.sleep(for: self.timing.greeting)
                    self.pairings.withLock { $0.expire(now: .now, timing: self.timing) }
                }
            })
    }

    private func serve(_ connection: BeamConnection, delegate: some BeamHostDelegate) async throws {
        // Reading goes on while the owner decides, so that a viewer's leaving is noticed.
        let (messages, inbox) = AsyncStream<BeamMessage>.makeStream(bufferingPolicy: .bufferingOldest(8))
        let asked = Promise<Void>()
        let paired = Promise<BeamIdentity>()
        try await race(
            {
                do {
                    while let message = try await connection.receive() {
                        if case .request = message { asked.succeed(()) }
                        inbox.yield(message)
                    }
                } catch let failure as Failure where failure.kind == .limit {
                    try await connection.send(.refused(message: failure.message))
                }
            },
            { [timing] in
                try await withDeadline(timing.reply, waitingFor: "The viewer") { try await asked.value }
                await untilCancelled()
            },
            { [timing] in try await connection.sendHeartbeats(after: timing.firstHeartbeat, every: timing.heartbeat) },
            { try await self.answer(messages, on: connection, paired: paired, delegate: delegate) },
            {
                // A viewer that loses its connection asks again, and so learns why.
                let viewer = try await paired.value
                _ = await self.removals.subscribe().contains(viewer)
            },
            {
                // A stock viewer keeps its first parameter sets until the broadcast goes off and on again.
                let viewer = try await paired.value
                for await resized in self.resizes.subscribe() where resized == viewer {
                    try await connection.send(.broadcast(isOn: false))
                    try await Task.sleep(for: .milliseconds(200))
                    try await connection.send(.broadcast(isOn: true))
                }
            })
    }

    private func answer(
        _ messages: AsyncStream<BeamMessage>, on connection: BeamConnection, paired: Promise<BeamIdentity>,
        delegate: some BeamHostDelegate
    ) async throws {
        var known: BeamIdentity?
        for await message in messages {
            if let known { pairings.withLock { $0.touch(known, now: .now) } }
            guard case .request(let role, let code, let name) = message else { continue }
            guard role == "viewer" else {
                try await connection.send(.refused(message: "Invalid role"))
                continue
            }
            let viewer = known ?? BeamIdentity(address: connection.stream.remote.address, code: String(code.prefix(12)))
            do {
                try await delegate.admit(viewer, named: name)
            } catch let failure as Failure {
                return try await connection.send(
                    .refused(message: failure.kind == .forbidden ? "Declined" : failure.message))
            }
            let session = pairings.withLock { $0.accept(viewer, now: .now) }
            try await connection.send(
                .accepted(session: session, mediaPort: socket.port, message: known == nil ? nil : "Already paired"),
                .mediaPort(socket.port), .broadcast(isOn: true))
            known = viewer
            paired.succeed(viewer)
        }
    }

    private func answerGreetings(delegate: some BeamHostDelegate) async throws {
        try await withThrowingDiscardingTaskGroup { group in
            while true {
                let datagram = try await socket.receive()
                guard !datagram.bytes.isEmpty, network.owns(datagram.destination),
                    let (recipient, isNew) = pairings.withLock({ $0.greeted(from: datagram.source, now: .now) })
                else { continue }
                if datagram.bytes == BeamRoom.keyframeRequest { recipient.askForKeyframe() }
                guard isNew else { continue }
                // Video must come from the address that was greeted.
                let interface = network.interfaces.first {
                    $0.address == datagram.destination && $0.index == datagram.interfaceIndex
                }
                group.addTask { await self.deliver(to: recipient, via: interface) }
                group.addTask {
                    defer { recipient.end() }
                    do { try await delegate.stream(to: recipient) } catch {
                        self.pairings.withLock { $0.remove(recipient.viewer) }
                        self.removals.send(recipient.viewer)
                    }
                }
            }
        }
    }

    private func deliver(to recipient: BeamRecipient, via interface: NetworkInterface?) async {
        do {
            try await recipient.deliver(
                by: { try socket.send($0, to: recipient.endpoint, via: interface) },
                onResize: { resizes.send(recipient.viewer) })
        } catch {
            Log.detail("No more video goes to \(recipient.endpoint) until it greets again: \(error)")
        }
    }
}
