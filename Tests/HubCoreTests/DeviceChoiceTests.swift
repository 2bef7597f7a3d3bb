import Testing

@testable import HubCore

@Suite struct DeviceChoiceTests {
    private var table = try? DeviceTable(finding: [
        PlainFacet("a", "Kitchen", at: 2), PlainFacet("b", "Kitchen TV", at: 3, .remote),
        PlainFacet("c", "Salón 2", at: 4), PlainFacet("d", "Shelf", at: 5, .library),
    ])

    private func choose(_ wanted: String?, _ role: Role?, lastUsed: String? = nil) -> String {
        var choice = DeviceChoice(wanted, roles: role.map { [$0] } ?? [])
        choice.lastUsedID = lastUsed.flatMap { table?.entry(owning: $0)?.id }
        let devices = table?.devices ?? []
        let chosen = choice.candidates(among: table?.devices ?? [])
        return chosen.count == 1 ? chosen[0].name : choice.failure(among: devices).message
    }

    @Test(
        arguments: [
            ("KITCHEN", nil, "Kitchen"), ("kitch", .player, "Kitchen"), ("kitch", .remote, "Kitchen TV"),
            (" tv ", nil, "Kitchen TV"),
            ("SALÓN", nil, "Salón 2"), ("salon", nil, "Salón 2"), ("2", nil, "Salón 2"), (nil, .remote, "Kitchen TV"),
            ("default", .library, "Shelf"),
            ("10.0.0.3", nil, "Kitchen TV"), ("10.0.0.3:8060", nil, "Kitchen TV"),
            ("HTTP://10.0.0.3:8060/", nil, "Kitchen TV"),
            ("kitch", nil, "More than one device fits: Kitchen, Kitchen TV."),
            (nil, .player, "More than one player fits: Kitchen, Salón 2."),
            ("shelf", .player, "Shelf is not a player."), (nil, .screen, "No screen was found."),
            ("attic", .player, "No player is called \"attic\"."),
        ] as [(String?, Role?, String)])
    func finds(wanted: String?, role: Role?, expected: String) {
        #expect(choose(wanted, role) == expected)
    }

    @Test mutating func theDefaultBeatsTheLastUsedWhereItFits() {
        #expect(choose(nil, .player, lastUsed: "c") == "Salón 2")
        let kitchen = table?.entry(owning: "a")?.id
        table?.defaultID = kitchen
        #expect(choose(nil, .player, lastUsed: "c") == "Kitchen")
        #expect(choose(nil, .remote) == "Kitchen TV")
        #expect(choose(kitchen, nil) == "Kitchen")
    }
}
