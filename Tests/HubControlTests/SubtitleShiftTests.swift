import TestSupport
import Testing

@testable import HubControl

@Suite struct SubtitleShiftTests {
    @Test func cuesMoveAndSurviveDamage() {
        let cues = "1\n00:00:09,000 --> 00:00:11,000\nOne\n\n2\n00:01:00,250 --> 00:01:01,000 X1:1\nTwo\n"
        #expect(
            Relay.advance(cues, by: 10)
                == "1\n00:00:00,000 --> 00:00:01,000\nOne\n\n2\n00:00:50,250 --> 00:00:51,000\nTwo\n\n")
        for bytes in mutations(of: Array(cues.utf8), count: 200) {
            let once = Relay.advance(String(decoding: bytes, as: UTF8.self), by: 10)
            #expect(once.isEmpty || once.hasPrefix("1\n"))
        }
    }
}
