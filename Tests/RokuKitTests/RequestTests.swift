import Testing

@testable import RokuKit

@Suite struct RequestTests {
    @Test(arguments: [
        ("home", "Home"), ("HOME", "Home"), ("ok", "Select"), ("volume-up", "VolumeUp"), ("Volume_Up", "VolumeUp"),
        ("rev", "Rev"), ("rewind", "Rev"), ("hdmi2", "InputHDMI2"), ("InputHDMI2", "InputHDMI2"), ("5", "Lit_5"),
        ("lit_É", "Lit_É"), ("space", "Lit_ "), ("-", "Lit_-"), ("hom", nil), ("", nil), ("Lit_ab", nil),
    ])
    func namesKeys(name: String, wire: String?) {
        #expect(RokuKey(name: name)?.wireName == wire)
    }

    @Test(
        arguments: [
            (" ", "%20"), ("+", "%2B"), ("é", "%C3%A9"), ("€", "%E2%82%AC"), ("/", "%2F"), ("\u{301}", "%CC%81"),
        ] as [(Unicode.Scalar, String)])
    func escapesTextOnlyOverHTTP(character: Unicode.Scalar, escaped: String) throws {
        let request = ECPRequest.key(.press, RokuKey(typing: character))
        #expect(request.http?.target == "/keypress/Lit_" + escaped)
        #expect(try request.message(id: "1")["param-key"] == "Lit_" + String(character))
    }

    @Test func aPlainLaunchSendsNoContentID() throws {
        let request = ECPRequest.launch(app: "12", parameters: [:])
        #expect(request.http?.target == "/launch/12")
        #expect(
            try request.message(id: "7").encoded() == #"{"param-channel-id":"12","request":"launch","request-id":"7"}"#)
    }

    @Test func tuningSendsAllThreeNames() throws {
        let request = TVChannel.request(tuningTo: "5.1")
        #expect(request.http?.target == "/launch/tvinput.dtv?ch=5.1&chan=5.1&lcn=5.1")
        #expect(try request.message(id: "1")["param-params"] == #"{"ch":"5.1","chan":"5.1","lcn":"5.1"}"#)
    }

    @Test(arguments: [
        ("AAECAwQFBgcICQoLDA0ODw==", "lx0JiTmS7eI5xdqwzIOgYl9hrMI="),
        ("q+/9Zk3xT0mB7uWc1sHdLg==", "ZSe+HegkEIk8z44N8F4ueTDqggk="),
    ])
    func answersTheChallenge(challenge: String, response: String) {
        #expect(ECP2Session.response(to: challenge) == response)
    }
}
