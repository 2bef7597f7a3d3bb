import HearthBase
import HearthNet
import TestSupport
import Testing

@testable import Realtime

@Suite struct STUNTests {
    /// The sample request of RFC 5769, section 2.1.
    static let check = [UInt8](
        hex: """
            00010058 2112a442 b7e7a701 bc34d686 fa87dfae 80220010 5354554e 20746573 7420636c 69656e74 00240004 6e0001ff
            80290008 932ff9b1 51263b36 00060009 6576746a 3a683676 59202020 00080014 9aeaa70c bfd8cb56 781ef2b5 b2d3f249
            c1b571a2 80280004 e57a3bcf
            """)
    static let password = "VOkJxbRl1RmTxUk/WvJxBt"

    @Test func aCheckIsAcceptedOnlyWithItsPassword() throws {
        let message = try #require(STUNMessage.parse(Self.check, signedWith: Self.password))
        #expect(message.attributes[STUNMessage.Attribute.username] == Array("evtj:h6vY".utf8))
        #expect(STUNMessage.parse(Self.check, signedWith: "wrong") == nil)
        #expect(STUNMessage.parse(message.bytes(signedWith: "other"), signedWith: "other") == message)
        let response = message.response(to: Endpoint(IPv4Address(bits: 0xC000_0201), port: 32853))
        #expect(response.attributes[STUNMessage.Attribute.mappedAddress] == [UInt8](hex: "0001a147 e112a643"))
        for bytes in mutations(of: Self.check) {
            #expect([nil, message].contains(STUNMessage.parse(bytes, signedWith: Self.password)))
        }
    }
}
