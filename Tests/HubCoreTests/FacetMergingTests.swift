import FoundationEssentials
import Testing

@testable import HubCore

@Suite struct FacetMergingTests {
    private func facet(_ id: String, _ name: String, at host: Int = 2, rank: Int = 0, hardware: String) -> PlainFacet {
        var facet = PlainFacet(id, name, at: host, rank: rank)
        facet.record.hardwareIDs = [hardware]
        return facet
    }

    @Test func hardwareCountsBeforeNameAndAddress() throws {
        let facets = [
            PlainFacet("namesake", "Den", rank: 2), facet("wired", "Amplifier", at: 3, rank: 1, hardware: "serial 7"),
            facet("wireless", "Den", hardware: "serial 7"),
        ]
        #expect(
            try DeviceTable(finding: facets).devices.map { $0.records.map(\.id) } == [
                ["wired", "wireless"], ["namesake"],
            ])
    }

    @Test func hardwareIsKnownAgainWhileItsOtherFacetIsAway() throws {
        var table = try DeviceTable(finding: [facet("a", "TV", rank: 1, hardware: "serial 7")])
        _ = table.takeOffline("a", at: .now)
        _ = try table.add(facet("b", "Cast", at: 9, hardware: "serial 7"), at: .now)
        #expect(table.devices.map(\.name) == ["TV"])
    }

    @Test func aScreenHasOneIDAndStaysUntilItsLastFacetGoes() throws {
        var facets = [
            facet("page", "Laptop", rank: 1, hardware: "screen"), facet("other", "Laptop", hardware: "screen"),
        ]
        for index in facets.indices { facets[index].record.isTransient = true }
        var table = try DeviceTable(finding: facets)
        #expect(try table.devices.map(\.id) == DeviceTable(finding: facets.reversed()).devices.map(\.id))
        _ = table.takeOffline("page", at: .now)
        #expect(table.devices.map { $0.records.map(\.id) } == [["other"]])
        _ = table.takeOffline("other", at: .now)
        #expect(table.devices.isEmpty)
    }
}
