import HearthBase
import Synchronization

/// A service that another program announced.
package struct MDNSSighting: Equatable, Sendable {
    package let service: MDNSService
    /// The address that the announcement came from, so that none can point at another host.
    package let address: IPv4Address
}

/// What has been heard of one service type. It is handed the time, and has no socket.
struct MDNSCache {
    typealias Instant = ContinuousClock.Instant

    private struct Entry {
        let address: IPv4Address
        var port: UInt16?
        var text: [String: String]?
        var expiry: Instant
    }

    /// A host that vanishes without a goodbye is dropped after three unanswered queries, whatever lifetime it gave.
    private static let longestLifetime: UInt32 = 100

    private let type: String
    private var entries: [DNSName: Entry] = [:]

    init(type: String) { self.type = type }

    var sightings: [MDNSSighting] {
        entries.compactMap { name, entry in
            entry.port.map { port in
                let service = MDNSService(name: name.labels[0], type: type, port: port, text: entry.text ?? [:])
                return MDNSSighting(service: service, address: entry.address)
            }
        }.sorted { $0.service.name < $1.service.name }
    }

    var query: DNSMessage { DNSMessage(questions: [.init(name: DNSName(local: type), type: DNSRecord.Kind.pointer)]) }

    /// Returns the questions that would complete what the response began.
    mutating func add(_ response: DNSMessage, from source: IPv4Address, now: Instant) -> [DNSMessage.Question] {
        var pointedAt: [DNSName] = []
        for record in response.answers + response.additionals {
            var name = record.name
            if case .pointer(let target) = record.content { name = target }
            guard name.parent == DNSName(local: type), entries[name] != nil || entries.count < Limits.devices else {
                continue
            }
            let known = entries[name]?.address == source ? entries[name] : nil
            guard record.lifetime > 0 else {
                if known != nil { entries[name] = nil }
                continue
            }
            var entry = known ?? Entry(address: source, expiry: now)
            entry.expiry = now + .seconds(min(record.lifetime, Self.longestLifetime))
            switch record.content {
            case .pointer: pointedAt.append(name)
            case .service(let port, _): entry.port = port
            case .text(let pairs):
                let split = pairs.map { $0.split(once: "=") ?? ($0[...], "") }
                entry.text = Dictionary(split.map { ($0.lowercased(), String($1)) }) { first, _ in first }
            default: continue
            }
            entries[name] = entry
        }
        return pointedAt.filter { entries[$0]?.port == nil || entries[$0]?.text == nil }.flatMap { name in
            [DNSRecord.Kind.service, DNSRecord.Kind.text].map { .init(name: name, type: $0) }
        }
    }

    mutating func expire(now: Instant) { entries = entries.filter { $0.value.expiry > now } }
}

/// Finds the services of one type, such as `_beamctl._tcp`, and follows them as they come and go.
package final class MDNSBrowser: Sendable {
    private let network: Network
    private let cache: Mutex<MDNSCache>
    private let updates = Broadcast<[MDNSSighting]>()

    package init(network: Network, type: String) {
        self.network = network
        cache = Mutex(MDNSCache(type: type))
    }

    package var sightings: [MDNSSighting] { cache.withLock { $0.sightings } }

    /// `sightings` as they are now, and again after each change.
    package func changes() -> AsyncStream<[MDNSSighting]> {
        cache.withLock { updates.subscribe(keeping: 1, startingWith: $0.sightings) }
    }

    /// Asks, at first often and then twice a minute, and listens until cancelled.
    package func run() async throws {
        let socket = try MDNSSocket(network: network)
        try await race(
            { try await self.listen(on: socket) },
            { for await _ in self.network.changes() { self.ask(on: socket) } },
            {
                for pause in sequence(first: Duration.milliseconds(500), next: { min($0 * 2, .seconds(30)) }) {
                    try await Task.sleep(for: pause)
                    self.ask(on: socket)
                }
            })
    }

    private func ask(on socket: MDNSSocket) {
        socket.join()
        let query = update { cache in
            cache.expire(now: .now)
            return cache.query
        }
        for interface in network.lan { socket.send(query, via: interface) }
    }

    private func listen(on socket: MDNSSocket) async throws {
        while true {
            let arrival = try await socket.receive()
            guard arrival.message.isResponse else { continue }
            let questions = update { $0.add(arrival.message, from: arrival.source.address, now: .now) }
            if !questions.isEmpty {
                socket.send(DNSMessage(questions: Array(questions.prefix(16))), via: arrival.interface)
            }
        }
    }

    private func update<Result: Sendable>(_ change: (inout MDNSCache) -> Result) -> Result {
        cache.withLock { cache in
            let before = cache.sightings
            defer { if cache.sightings != before { updates.send(cache.sightings) } }
            return change(&cache)
        }
    }
}
