import FoundationEssentials
import HearthBase
import HearthNet
import Testing

@testable import HubCore

@Suite struct DeviceTableTests {
    @Test(arguments: [
        ([PlainFacet("a", "Den"), PlainFacet("b", "Den", .library)], ["Den: player library"]),
        ([PlainFacet("a", "Den", rank: 1), PlainFacet("b", "Den-UPnP/AV")], ["Den: player"]),
        ([PlainFacet("a", "Den"), PlainFacet("b", "Den 2", .library)], ["Den: player", "Den 2: library"]),
        ([PlainFacet("a", "Den"), PlainFacet("b", "Den")], ["Den: player", "Den: player"]),
        ([PlainFacet("a", "Den", rank: 1), PlainFacet("b", "Den", at: 3)], ["Den: player", "Den: player"]),
        (
            [
                PlainFacet("a", "DMR"), PlainFacet("b", "DMS", .library),
                PlainFacet("c", "TV", .remote, rank: 1, ownsHost: true),
            ], ["TV: remote player library"]
        ),
    ])
    func onePhysicalDeviceIsOneEntryInAnyOrder(facets: [PlainFacet], expected: [String]) throws {
        #expect(try DeviceTable(finding: facets).picture == expected)
        #expect(try DeviceTable(finding: facets.reversed()).picture == expected)
    }

    @Test func identityOutlivesTheAddress() throws {
        var tv = PlainFacet("a", "TV", .remote, ownsHost: true)
        tv.record.macAddresses = ["02:00:00:00:00:01", "02:00:00:00:00:02"]
        var table = try DeviceTable(finding: [tv])
        let id = table.devices[0].id
        _ = table.takeOffline("a", at: .now)
        _ = try table.add(PlainFacet("b", "Newcomer"), at: .now)
        _ = try table.add(PlainFacet("a", "TV", at: 9, .remote, ownsHost: true), at: .now)
        #expect(table.devices.map(\.summary.address) == ["10.0.0.2", "10.0.0.9"])
        #expect(table.devices[1].id == id && table.devices[1].records[0].macAddresses == tv.record.macAddresses)
    }

    @Test func whatWasSavedForADeviceFindsItAfterAMerge() throws {
        var table = try DeviceTable(finding: [PlainFacet("a", "DMR"), PlainFacet("b", "DMS", .library)])
        let ids = table.devices.map(\.id)
        _ = try table.add(PlainFacet("c", "TV", .remote, rank: 1, ownsHost: true), at: .now)
        #expect(ids.count == 2 && !table.devices[0].isKnown(as: "0123456789ab"))
        for id in ids {
            #expect(table.devices[0].isKnown(as: id))
            #expect(DeviceChoice(id, roles: []).candidates(among: table.devices).map(\.name) == ["TV"])
        }
    }

    @Test func aTransientDeviceLeavesAndASavedOneStays() throws {
        var tab = PlainFacet("a", "Tab")
        tab.record.isTransient = true
        var table = try DeviceTable(finding: [tab, PlainFacet("b", "Den")])
        for id in ["a", "b"] { _ = table.takeOffline(id, at: .now) }
        #expect(table.devices.map { "\($0.name) \($0.isOnline)" } == ["Den false"])
    }

    @Test func theLimitIsNamedAndKnownDevicesStillUpdate() throws {
        var table = try DeviceTable(finding: (0..<Limits.devices).map { PlainFacet("\($0)", "\($0)", at: $0) })
        let failure = #expect(throws: Failure.self) { try table.add(PlainFacet("more", "More"), at: .now) }
        #expect(failure?.message == "At most 1024 devices are kept.")
        #expect(try table.add(PlainFacet("7", "Renamed", at: 7), at: .now).entry.ranked[0].name == "Renamed")
    }

    @Test func aFullTableGivesUpTheDeviceThatIsLongestAway() throws {
        var table = try DeviceTable(finding: (0..<Limits.devices).map { PlainFacet("\($0)", "\($0)", at: $0) })
        for number in 1...3 { _ = table.takeOffline("\(number)", at: .now + Double(number)) }
        table.defaultID = table.entry(owning: "1")?.id
        #expect(try table.add(PlainFacet("more", "More"), at: .now).absorbed.map(\.ranked[0].id) == ["2"])
        #expect(table.entries.count == Limits.devices)
    }
}
