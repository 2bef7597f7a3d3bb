import HearthBase
import Synchronization

/// A process's multicast DNS: it announces services and browses for others on one socket, with no daemon.
///
/// On a conflict, the host or the service takes the next free name.
package final class MulticastDNS: Sendable {
    private typealias Instant = ContinuousClock.Instant

    private struct Search {
        var browser: MDNSBrowser
        let readers = Broadcast<[MDNSSighting]>()

        /// Changes the browser, and tells the readers if that changed its sightings.
        mutating func update<Result>(_ change: (inout MDNSBrowser) -> Result) -> Result {
            let before = browser.sightings
            let result = change(&browser)
            let after = browser.sightings
            if after != before { readers.send(after) }
            return result
        }
    }

    private struct State {
        var responder: MDNSResponder
        /// By service type.
        var searches: [String: Search] = [:]
        /// Nil unless `run()` is running.
        var socket: MDNSSocket?
        /// Wakes the timer when `due` has changed.
        var rescheduled = Promise<Void>()

        var due: Instant? { ([responder.due] + searches.values.map(\.browser.due)).compactMap(\.self).min() }

        func send(_ messages: [MDNSResponder.Multicast]) {
            for message in messages { socket?.multicast(message.message(at:)) }
        }
    }

    private let network: Network
    /// Messages are sent under the lock, so that an announcement can never follow the goodbye that ends it.
    private let state: Mutex<State>

    /// Opens nothing.
    ///
    /// - Parameter host: The name without `.local`. It is claimed only while at least one service is announced.
    package init(network: Network, host: String) {
        self.network = network
        state = Mutex(State(responder: MDNSResponder(host: host)))
    }

    /// Serves until cancelled, and then says goodbye. It may be run again once it has ended.
    package func run() async throws {
        let socket = try MDNSSocket(network: network)
        let networkChanges = network.changes()
        try state.withLock { state in
            guard state.socket == nil else { throw Failure(.conflict, "Multicast DNS is running already.") }
            state.socket = socket
        }
        defer { stop() }
        restart()
        try await race(
            { while true { self.handle(try await socket.receive()) } },
            { for await _ in networkChanges.dropFirst() { self.restart() } },
            { while true { try await self.tickAndWait() } })
    }

    /// Announces a service until it is withdrawn, whenever `run()` is running.
    package func announce(_ service: MDNSService) -> MDNSAnnouncement {
        MDNSAnnouncement(owner: self, key: change { $0.responder.add(service, now: .now) })
    }

    /// The services of a type such as `_http._tcp`, this process's among them: now, and again after each change.
    /// Browsing for a type lasts for as long as it has a reader.
    package func sightings(of type: String) -> AsyncStream<[MDNSSighting]> {
        change { state in
            let search = state.searches[type] ?? Search(browser: MDNSBrowser(type: type, now: .now))
            state.searches[type] = search
            return search.readers.subscribe(keeping: 1, startingWith: search.browser.sightings)
        }
    }

    /// Asks again at once for every type that is being browsed.
    package func search() {
        change { state in
            for type in state.searches.keys { state.searches[type]?.browser.restart(now: .now) }
        }
    }

    fileprivate func update(_ key: MDNSResponder.Key, to service: MDNSService) {
        change { state in
            let goodbyes = state.responder.update(key, to: service, now: .now)
            state.send(goodbyes)
        }
    }

    fileprivate func withdraw(_ key: MDNSResponder.Key) {
        change { state in
            let goodbyes = state.responder.remove(key, now: .now)
            state.send(goodbyes)
        }
    }

    private func restart() {
        change { state in
            state.socket?.join()
            state.responder.restart(now: .now)
        }
        search()
    }

    private func stop() {
        change { state in
            let goodbyes = state.responder.stop(now: .now)
            state.send(goodbyes)
            state.socket = nil
            // Nothing would tell of these services' going.
            for type in state.searches.keys { state.searches[type]?.update { $0 = MDNSBrowser(type: type, now: .now) } }
        }
    }

    private func tickAndWait() async throws {
        try Task.checkCancellation()
        let rescheduled = Promise<Void>()
        let due = state.withLock { state in
            let now = Instant.now
            let messages = state.responder.tick(now: now)
            state.send(messages)
            state.searches = state.searches.filter(\.value.readers.hasSubscribers)
            for type in state.searches.keys {
                guard let query = state.searches[type]?.update({ $0.tick(now: now) }) else { continue }
                state.socket?.multicast { _ in query }
            }
            state.rescheduled = rescheduled
            return state.due
        }
        guard let due else { return try await rescheduled.value }
        try await race({ try await rescheduled.value }, { try await Task.sleep(until: due) })
    }

    private func handle(_ arrival: MDNSSocket.Arrival) {
        if arrival.message.isResponse { handleResponse(arrival) } else { handleQuery(arrival) }
    }

    private func handleResponse(_ arrival: MDNSSocket.Arrival) {
        let addresses = network.lan.map(\.address)
        change { state in
            let now = Instant.now
            let goodbyes = state.responder.hear(response: arrival.message, addresses: addresses, now: now)
            state.send(goodbyes)
            for type in state.searches.keys {
                let query = state.searches[type]?.update {
                    $0.hear(response: arrival.message, from: arrival.source.address, now: now)
                }
                if let query { state.socket?.send(query, via: arrival.interface) }
            }
        }
    }

    private func handleQuery(_ arrival: MDNSSocket.Arrival) {
        let addresses = network.lan.map(\.address)
        let address = arrival.interface.address
        let isOneShot = arrival.source.port != DNSMessage.group.port
        change { state in
            let now = Instant.now
            state.responder.hear(probe: arrival.message, at: address, addresses: addresses, now: now)
            let answer = state.responder.answer(arrival.message, at: address, isOneShot: isOneShot, now: now)
            guard let answer else { return }
            state.socket?.send(answer, to: isOneShot ? arrival.source : DNSMessage.group, via: arrival.interface)
        }
    }

    private func change<Result: Sendable>(_ body: (inout State) -> Result) -> Result {
        state.withLock { state in
            let due = state.due
            let result = body(&state)
            if state.due != due { state.rescheduled.succeed(()) }
            return result
        }
    }
}

/// A service that is being announced. Dropping this does not withdraw it.
package final class MDNSAnnouncement: Sendable {
    private let owner: MulticastDNS
    private let key: MDNSResponder.Key

    fileprivate init(owner: MulticastDNS, key: MDNSResponder.Key) {
        self.owner = owner
        self.key = key
    }

    /// Announces a new port or text. With a new name or type, it says goodbye for the old one and probes for the new.
    package func update(_ service: MDNSService) { owner.update(key, to: service) }

    /// Says goodbye. Later calls of either method do nothing.
    package func withdraw() { owner.withdraw(key) }
}
