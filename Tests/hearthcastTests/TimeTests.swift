import Testing

@testable import hearthcast

@Test(
    arguments: [
        ("90", 90), ("1:30", 90), ("1m30s", 90), ("1M 30S", 90), ("1.5m", 90), ("90s", 90), ("1:02:03", 3723),
        ("1h2m3s", 3723),
        ("", nil), ("m", nil), ("30s1m", nil), ("1m30", nil), ("1e9s", nil), ("infs", nil), ("soon", nil),
    ] as [(String, Double?)])
func readsATimeAsPeopleWriteIt(text: String, expected: Double?) {
    #expect((try? seconds(in: text)) == expected)
}
