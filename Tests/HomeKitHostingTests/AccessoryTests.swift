import HearthBase
import HearthNet
import Synchronization
import TestSupport
import Testing

@testable import HomeKitHosting

@Suite(.sealedNetwork) struct AccessoryTests {
    private static let switchOn = #"{"aid":1,"iid":11,"value":true}"#

    @Test func nothingButPairingAnswersBeforePairVerify() async throws {
        try await Rig.run { rig in
            let phone = try await rig.phone()
            #expect(try await phone.verify(as: "admin", signedBy: "guest")[.error] == [2])
            #expect(try await phone.verify(as: "stranger")[.error] == [2])
            for line in [
                "GET /accessories", "GET /characteristics?id=1.11", "PUT /characteristics", "POST /pairings",
                "PUT /prepare",
            ] {
                #expect(try await phone.ask(line) == #"470 {"status":-70401}"#)
            }
            #expect(try await phone.ask("POST /identify").hasPrefix("400"))
        }
    }

    @Test func aRequestInTheClearBehindPairVerifyIsNotObeyed() async throws {
        try await Rig.run { rig in
            let phone = try await rig.phone()
            _ = try await phone.verify(as: "admin", following: Phone.request("GET /accessories"))
            #expect(try await phone.next() == nil)
        }
    }

    @Test func aSleepingApplianceHoldsUpNothingAndOthersHearOfAWrite() async throws {
        try await Rig.run { rig in
            let (writer, listener) = try await (rig.phone("admin"), rig.phone("guest"))
            for phone in [writer, listener] {
                #expect(try await phone.write(#"{"aid":1,"iid":11,"ev":true},{"aid":1,"iid":24,"ev":1}"#) == "204")
            }
            #expect(try await writer.write(Self.switchOn) == "204")
            let isOn = #"{"characteristics":[{"aid":1,"iid":11,"value":1}]}"#
            #expect(try await writer.ask("GET /characteristics?id=1.11") == "200 " + isOn)
            let event = try await listener.next()
            #expect(event?.line == "EVENT/1.0 200 OK" && event?.body == Array(isOn.utf8))

            rig.appliance.news.continuation.yield(.state(ApplianceState(volume: 250)))
            #expect(
                try await writer.next()?.body == Array(#"{"characteristics":[{"aid":1,"iid":24,"value":100}]}"#.utf8))
            rig.appliance.awake.succeed(())
            try await eventually("the order") { rig.appliance.orders.withLock { $0 == [.power(on: true)] } }
        }
    }

    @Test func eachItemThatFailsSaysWhy() async throws {
        let refusals = [
            #""iid":14,"value":0"#: -70404, #""iid":15,"ev":true"#: -70406, #""iid":99,"value":0"#: -70409,
            #""iid":24,"value":101"#: -70410, #""iid":24,"value":1e300"#: -70410, #""iid":12,"value":7"#: -70410,
            #""iid":15,"value":13"#: -70410, #""iid":13,"value":5"#: -70410, #""iid":16,"value":"AQ==""#: -70410,
        ]
        try await Rig.run { rig in
            let phone = try await rig.phone("guest")
            for (item, status) in refusals {
                let answer = try await phone.write(#"\#(Self.switchOn),{"aid":1,\#(item)}"#)
                #expect(answer.hasPrefix(#"207 {"characteristics":[{"aid":1,"iid":11,"status":0},"#))
                #expect(answer.hasSuffix(#""status":\#(status)}]}"#), "\(item)")
            }
            #expect(
                try await phone.ask("GET /characteristics?id=1.15,2.11,1.14&type=1")
                    == #"207 {"characteristics":[{"aid":1,"iid":15,"status":-70405},{"aid":2,"iid":11,"status":-70409},"#
                    + #"{"aid":1,"iid":14,"status":0,"type":"E8","value":1}]}"#)
            #expect(try await phone.ask("GET /characteristics?id=1.x").hasPrefix("400"))
            #expect(try await phone.ask("PUT /characteristics", "[").hasPrefix("400"))
        }
    }

    @Test func whatTheHomeAppWritesIsSaved() async throws {
        try await Rig.run { rig in
            let phone = try await rig.phone("admin")
            rig.appliance.news.continuation.yield(.inputs([ApplianceInput(key: "a", name: "Jazz")]))
            try await eventually("the input") { try await phone.ask("GET /characteristics?id=1.121").hasPrefix("200") }
            let order = "AQQCAAAAAAABBAEAAAA="
            let items =
                #"{"aid":1,"iid":123,"value":"Morning"},{"aid":1,"iid":127,"value":1},{"aid":1,"iid":16,"value":"\#(order)"}"#
            #expect(try await phone.write(items) == "204")
            let saved = try rig.store.all()[0]
            #expect(
                saved.inputs[1].configuredName == "Morning" && saved.inputs[1].isHidden && saved.inputOrder == [2, 1])
            #expect(try await phone.ask("GET /characteristics?id=1.16").contains(order))
        }
    }

    @Test func aRemovalClosesThatControllersConnections() async throws {
        try await Rig.run { rig in
            let (admin, guest) = try await (rig.phone("admin"), rig.phone("guest"))
            func removal(of id: String) -> TLV { [.state: [1], .method: [4], .identifier: Array(id.utf8)] }
            #expect(try await guest.pair("/pairings", removal(of: "admin")) == [.state: [2], .error: [2]])
            #expect(try await admin.pair("/pairings", removal(of: "guest")) == [.state: [2]])
            #expect(try await guest.next() == nil)
            #expect(try await admin.pair("/pairings", removal(of: "admin")) == [.state: [2]])
            #expect(try await admin.next() == nil)
        }
    }

    @Test func strangersCannotCrowdOutAPhone() async throws {
        try await Rig.run { rig in
            let phone = try await rig.phone("admin")
            var strangers: [Phone] = []
            for _ in 0..<Accessory.mostConnections {
                strangers.append(try await rig.phone())
                _ = try await strangers.last?.ask("GET /accessories")
            }
            #expect(try await strangers[0].next() == nil)
            #expect(try await phone.write(Self.switchOn) == "204")
        }
    }
}
