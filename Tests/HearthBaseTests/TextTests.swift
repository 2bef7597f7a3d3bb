import HearthBase
import TestSupport
import Testing

@Suite struct TextTests {
    @Test func escapesRoundTrip() {
        #expect("Tom & Jérry #1+/".percentEncoded == "Tom%20%26%20J%C3%A9rry%20%231%2B%2F")
        #expect("100% sure %4".percentDecoded == "100% sure %4")
        for text in mutations(of: Array("a %41 é/+".utf8)).map({ String(decoding: $0, as: UTF8.self) }) {
            #expect(text.percentEncoded.percentDecoded == text)
        }
    }

    @Test func controlsNeverReachATerminal() {
        #expect("a\u{1B}[2J\r\n\u{9B}b\u{202E}".printable == "a [2J   b ")
    }
}
