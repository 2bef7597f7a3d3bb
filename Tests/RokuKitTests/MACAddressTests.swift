import HearthBase
import Testing

@testable import RokuKit

@Suite struct MACAddressTests {
    @Test func spellsTheWakePacket() throws {
        let packet = try #require(MACAddress("02-00-0A-00-01-FF")).wakePacket
        #expect(packet.hex == "ffffffffffff" + String(repeating: "02000a0001ff", count: 16))
    }

    @Test(arguments: ["00:00:00:00:00:00", "02:00:00:00:01", "02:00:00:00:01:+1", "02:00:00:00:01:01:", ""])
    func refusesAddressesThatNameNoCard(text: String) {
        #expect(MACAddress(text) == nil)
    }
}
