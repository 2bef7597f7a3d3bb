import HearthBase
import HearthNet
import Hub
import HubCore
import HubTestSupport
import Synchronization
import TestSupport
import Testing

/// Each listing checks on the devices that are online, which must not swamp the hub in a large house.
@Suite(.sealedNetwork) struct RollCallTests {
    private struct Silent: Facet {
        let record: FacetRecord
    }

    /// Its devices keep every probe waiting until they are told to answer.
    private struct CrowdDriver: DeviceDriver {
        static let name = "crowd"
        static let signs: [Sign] = []
        static let asked = Mutex<[UInt16]>([])
        static let waiting = Mutex((now: 0, most: 0))
        static let mayAnswer = Promise<Void>()

        init(_ core: Core) {}

        static func facet(at port: UInt16) -> Silent {
            let record = FacetRecord(
                id: "crowd:\(port)", driver: name, name: "Lamp \(port)", address: "192.168.77.2",
                location: "http://192.168.77.2:\(port)/", roles: [.remote])
            return Silent(record: record)
        }

        func probe(_ lead: Lead) async throws -> [any Facet] {
            guard case .location(let location) = lead else { return [] }
            Self.asked.withLock { $0.append(location.port) }
            Self.waiting.withLock { waiting in
                waiting.now += 1
                waiting.most = max(waiting.most, waiting.now)
            }
            defer { Self.waiting.withLock { $0.now -= 1 } }
            try await Self.mayAnswer.value
            return [Self.facet(at: location.port)]
        }
    }

    @Test func devicesAreAskedOnceAndAFewAtATime() async throws {
        let ports = [UInt16](7001...7200)
        try await withHub(isServing: false, drivers: [CrowdDriver.self]) { hub in
            for port in ports { try hub.devices.found(CrowdDriver.facet(at: port)) }
            await withDiscardingTaskGroup { group in
                for _ in 1...3 { group.addTask { await hub.devices.discovery.survey() } }
            }
            CrowdDriver.mayAnswer.succeed(())
            try await eventually("all were asked") { CrowdDriver.asked.withLock { Set($0) } == Set(ports) }
            #expect(CrowdDriver.asked.withLock { $0.count } == ports.count)
            #expect(CrowdDriver.waiting.withLock { $0.most } <= 64)
        }
    }
}
