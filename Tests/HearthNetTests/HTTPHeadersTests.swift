import HearthNet
import Testing

@Suite struct HTTPHeadersTests {
    @Test func controlsNeverReachAHeader() {
        #expect((["X": "a\r\nSet-Cookie: b"] as HTTPHeaders)["x"] == "a  Set-Cookie: b")
    }
}
