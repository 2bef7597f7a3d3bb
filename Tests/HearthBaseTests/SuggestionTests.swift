import HearthBase
import Testing

@Suite struct SuggestionTests {
    @Test(arguments: [("paly", "play"), ("volum", "volume"), ("DEVCIES", "devices"), ("dev", "devices"), ("xyz", nil)])
    func suggests(typed: String, expected: String?) {
        #expect(typed.closest(among: ["play", "pause", "volume", "devices"]) == expected)
    }
}
