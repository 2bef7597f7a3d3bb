import HearthBase
import HearthNet
import SimulatorSupport
import Synchronization

/// `MulticastDNS` under a test's control.
///
/// `set` takes a service as JSON, and announces or updates it. `withdraw` takes its `id`. `sightings` takes a type.
final class ScriptedMDNS: Simulator {
    private struct Order: Decodable {
        let id: String
        let name: String
        let type: String
        let port: UInt16
        let text: [String: String]
    }

    private let mdns: MulticastDNS
    private let announcements = Mutex<[String: MDNSAnnouncement]>([:])
    /// Kept, so that browsing goes on between two questions.
    private let readers = Mutex<[String: AsyncStream<[MDNSSighting]>]>([:])

    init(host: String) { mdns = MulticastDNS(network: Network(), host: host) }

    func run() async throws { try await mdns.run() }

    func obey(_ verb: String, _ argument: String) async throws -> JSON {
        switch verb {
        case "set": set(try JSON.decode(from: argument.utf8))
        case "withdraw": announcements.withLock { $0[argument] }?.withdraw()
        case "sightings": return await sightings(of: argument)
        default: throw Failure.unknownVerb(verb)
        }
        return .null
    }

    private func set(_ order: Order) {
        let service = MDNSService(name: order.name, type: order.type, port: order.port, text: order.text)
        announcements.withLock { announcements in
            if let known = announcements[order.id] {
                known.update(service)
            } else {
                announcements[order.id] = mdns.announce(service)
            }
        }
    }

    private func sightings(of type: String) async -> JSON {
        readers.withLock { $0[type] = $0[type] ?? mdns.sightings(of: type) }
        let current = await mdns.sightings(of: type).first { _ in true } ?? []
        return .array(
            current.map(\.service).map { service in
                [.string(service.name), .number(Double(service.port)), .object(service.text.mapValues(JSON.string))]
            })
    }
}
