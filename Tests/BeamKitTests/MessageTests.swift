import TestSupport
import Testing

@testable import BeamKit

@Suite struct BeamMessageTests {
    @Test(arguments: [
        (
            BeamMessage.request(role: "viewer", code: "012345", name: nil),
            #"{"app":"beamroom","code":"012345","role":"viewer","ver":1}"#
        ),
        (.accepted(session: "A-B", mediaPort: 52346, message: nil), #"{"ok":true,"sessionID":"A-B","udpPort":52346}"#),
        (.refused(message: "Declined"), #"{"message":"Declined","ok":false}"#),
        (.mediaPort(52346), #"{"udpPort":52346}"#), (.broadcast(isOn: true), #"{"on":true}"#),
        (.heartbeat, #"{"hb":1}"#),
    ])
    func messagesAreJSONLines(message: BeamMessage, text: String) {
        #expect(message.line == Array((text + "\n").utf8))
        #expect(BeamMessage(line: Array(text.utf8)) == message)
        for damaged in mutations(of: message.line, count: 200).compactMap(BeamMessage.init(line:)) {
            #expect(BeamMessage(line: damaged.line) == damaged)
        }
    }

    @Test(arguments: [
        (#"{"ok":true}"#, BeamMessage.refused(message: nil)),
        (#"{"ok":true,"on":false,"x":[]}"#, .broadcast(isOn: false)),
        (#"{"udpPort":70000}"#, nil), (#"{"udpPort":-1e400}"#, nil), ("not JSON", nil), ("[]", nil),
    ])
    func oddLinesAreReadAsTheStockAppReadsThem(text: String, expected: BeamMessage?) {
        #expect(BeamMessage(line: Array(text.utf8)) == expected)
    }
}
