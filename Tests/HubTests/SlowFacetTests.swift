import HearthBase
import HearthNet
import Hub
import HubTestSupport
import TestSupport
import Testing

@testable import HubCore

/// A lone command must not settle for a player's lesser facet because the better one is slower to answer.
@Suite(.sealedNetwork) struct SlowFacetTests {
    private struct View: Facet {
        let record: FacetRecord
    }

    private struct AmplifierDriver: DeviceDriver {
        static let name = "amplifier"
        static let signs: [Sign] = []
        static let views = [view("plain", rank: 1), view("full", rank: 2)]

        init(_ core: Core) {}

        private static func view(_ id: String, rank: Int) -> View {
            let record = FacetRecord(
                id: id, driver: name, name: "Study", address: "192.168.77.2", location: "http://192.168.77.2/\(id)",
                roles: [.player], rank: rank)
            return View(record: record)
        }

        func probe(_ lead: Lead) async throws -> [any Facet] {
            let facets = Self.views.filter { $0.record.location == lead.location?.description }
            if facets.first?.record.id == "full" { try await Task.sleep(for: .milliseconds(400)) }
            return facets
        }
    }

    @Test func aSavedPlayerComesWithAllItsFacets() async throws {
        try await withHub(isServing: false, drivers: [AmplifierDriver.self]) { hub in
            for view in AmplifierDriver.views { try hub.devices.found(view) }
            for view in AmplifierDriver.views { hub.devices.lost(view.record.id) }
            let device = try await hub.devices.resolve("study", as: .player)
            #expect(Set(device.facets.map(\.record.id)) == ["plain", "full"])
        }
    }

    @Test func soDoesANewOneThatAnswersForEachAtAnotherMoment() async throws {
        try await withHub(isServing: false, drivers: [AmplifierDriver.self]) { hub in
            async let device = hub.devices.resolve("study", as: .player)
            try await eventually("it searches") { hub.devices.discovery.state.withLock { $0.browser != nil } }
            for location in AmplifierDriver.views.compactMap({ WebAddress($0.record.location) }) {
                _ = await hub.devices.discovery.follow(.location(location), within: .seconds(30))
                try await Task.sleep(for: .milliseconds(100))
            }
            #expect(try await Set(device.facets.map(\.record.id)) == ["plain", "full"])
        }
    }
}
