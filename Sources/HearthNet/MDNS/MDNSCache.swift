import HearthBase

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
            let hasRoom = entries[name] != nil || entries.count < Limits.devices
            guard name.parent == DNSName(local: type), hasRoom else { continue }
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
