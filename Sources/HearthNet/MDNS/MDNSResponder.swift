import HearthBase
import Synchronization

/// Answers for a `.local` host name and its services, with no daemon. On a conflict it takes the next free name.
package final class MDNSResponder: Sendable {
    private struct State {
        var claim: MDNSClaim
        var isEstablished = false
        /// The name under which another host has answered since the last probe.
        var conflict: DNSName?
        var hasLostTie = false
        var lastAnswer: (message: DNSMessage, time: ContinuousClock.Instant)?
    }

    private let network: Network
    private let state: Mutex<State>
    private let established = Promise<Void>()
    private let disputes = Broadcast<Void>()

    /// - Parameter host: The name without `.local`.
    package init(network: Network, host: String, services: [MDNSService] = []) {
        self.network = network
        state = Mutex(State(claim: MDNSClaim(host: host, services: services)))
    }

    /// The name that was won, such as `hearthcast-2.local`. It waits for the probes, which take under a second.
    package var hostName: String {
        get async throws {
            try await established.value
            return state.withLock { $0.claim.host } + ".local"
        }
    }

    /// Serves until cancelled, and then says goodbye.
    package func run() async throws {
        defer { established.fail(Failure(.system, "No .local name was announced.")) }
        let socket = try MDNSSocket(network: network)
        defer {
            if state.withLock({ $0.isEstablished }) {
                multicast(on: socket) { $0.announcement(at: $1, isGoodbye: true) }
            }
        }
        let reasonsToProbe = disputes.subscribe(keeping: 1)
        try await race(
            { while true { self.handle(try await socket.receive(), on: socket) } },
            { for await _ in self.network.changes() { self.disputes.send(()) } },
            { for await _ in reasonsToProbe { try await self.establish(on: socket) } })
    }

    private func establish(on socket: MDNSSocket) async throws {
        socket.join()
        state.withLock { ($0.isEstablished, $0.conflict) = (false, nil) }
        var (quietProbes, setbacks) = (0, 0)
        while quietProbes < 3 {
            multicast(on: socket) { $0.probe(at: $1) }
            try await Task.sleep(for: .milliseconds(250))
            let (hadConflict, hasLostTie) = state.withLock { state in
                let conflict = state.conflict.take()
                if let conflict { state.claim.giveUp(conflict) }
                return (conflict != nil, exchange(&state.hasLostTie, with: false))
            }
            (quietProbes, setbacks) = hadConflict || hasLostTie ? (0, setbacks + 1) : (quietProbes + 1, setbacks)
            if quietProbes == 0 { try await Task.sleep(for: .seconds(setbacks > 15 ? 5 : hadConflict ? 0 : 1)) }
        }
        state.withLock { $0.isEstablished = true }
        established.succeed(())
        multicast(on: socket) { $0.announcement(at: $1) }
        try await Task.sleep(for: .seconds(1))
        multicast(on: socket) { $0.announcement(at: $1) }
    }

    private func multicast(on socket: MDNSSocket, _ message: (MDNSClaim, IPv4Address) -> DNSMessage) {
        let claim = state.withLock { $0.claim }
        for interface in network.lan { socket.send(message(claim, interface.address), via: interface) }
    }

    private func handle(_ arrival: MDNSSocket.Arrival, on socket: MDNSSocket) {
        let (message, address) = (arrival.message, arrival.interface.address)
        let addresses = network.lan.map(\.address)
        state.withLock { state in
            if message.isResponse {
                guard let name = state.claim.conflict(in: message, addresses: addresses) else { return }
                state.conflict = name
                if exchange(&state.isEstablished, with: false) { disputes.send(()) }
            } else if !state.isEstablished {
                let isOurs = addresses.contains { state.claim.probe(at: $0) == message }
                if !isOurs, state.claim.defers(to: message, at: address) { state.hasLostTie = true }
            } else if var response = state.claim.response(to: message, at: address) {
                guard arrival.source.port == DNSMessage.group.port else {
                    // An ordinary resolver expects its question back, and never hears of changes.
                    (response.id, response.questions, response.additionals) = (message.id, message.questions, [])
                    for index in response.answers.indices { response.answers[index].lifetime = 10 }
                    return socket.send(response, to: arrival.source, via: arrival.interface)
                }
                let now = ContinuousClock.now
                if let last = state.lastAnswer, last.message == response, now - last.time < .milliseconds(200) {
                    return
                }
                state.lastAnswer = (response, now)
                socket.send(response, via: arrival.interface)
            }
        }
    }
}
