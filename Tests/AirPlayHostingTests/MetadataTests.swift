import HearthBase
import MediaModel
import Testing

@testable import AirPlayHosting

@Suite struct MetadataTests {
    private static func text(_ code: String, _ data: [UInt8]) -> [UInt8] {
        let head = "<item><type>636f7265</type><code>\(code.utf8.hex)</code><length>\(data.count)</length>"
        return Array(
            (head + (data.isEmpty ? "" : "\n<data encoding=\"base64\">\n\(data.base64)</data>") + "</item>\n").utf8)
    }

    @Test func anItemThatIsCutShortOrTooLongCostsOnlyItself() throws {
        let title = Self.text("minm", Array("Blue".utf8))
        let endless = Array("<item><data>".utf8) + [UInt8](repeating: 65, count: MetadataReader.itemBytes)
        var reader = MetadataReader()
        let items = [Array(title.prefix(60)), title, endless, Array("</data></item>".utf8), Self.text("pend", [])]
            .flatMap { reader.items(completedBy: $0) }
        #expect(
            try items.map(MetadataItem.init) == [.init(code: "minm", data: Array("Blue".utf8)), .init(code: "pend")])
    }

    @Test(arguments: [
        ("0.00,0,0,0", 100), ("-15.00,0", 50), ("-30", 0), ("-144.00", 0), ("1e300", 100), ("nan", nil), ("", nil),
    ])
    func volumeIsThePlaceOfTheSlider(told: String, level: Int?) {
        var sender = SenderState()
        let news = sender.note(MetadataItem(code: "pvol", data: Array(told.utf8)))
        if case .volume(let heard) = news { #expect(heard == level) } else { #expect(level == nil) }
    }

    @Test func eachSongHasOnlyItsOwnNamesAndEachSenderItsOwnCover() {
        var sender = SenderState()
        func titles(after items: KeyValuePairs<String, String>) -> LiveTitles? {
            let news = items.map { sender.note(MetadataItem(code: $0, data: Array($1.utf8))) }
            return if case .music(.titles(let titles))?? = news.last { titles } else { nil }
        }
        _ = sender.note(MetadataItem(code: "PICT", data: [0xFF, 0xD8, 0]))
        let first = titles(after: ["mdst": "", "minm": "Blue\n", "asar": "Joni", "mden": ""])
        #expect(first?.title == "Blue" && first?.artist == "Joni" && first?.cover?.mimeType == "image/jpeg")
        let second = titles(after: ["mdst": "", "minm": "River", "mden": ""])
        #expect(second?.title == "River" && second?.artist == nil && second?.cover == first?.cover)
        #expect(titles(after: ["pend": "", "mden": ""]) == LiveTitles())
        #expect(titles(after: ["PICT": "<svg onload=''/>"]) == LiveTitles())
    }

    @Test func theSavedFormIsFrozen() throws {
        let text = #"{"device":"d","identity":"i","name":"Kitchen","password":"p"}"#
        let receiver = SavedReceiver(device: "d", name: "Kitchen", identity: "i", password: "p")
        #expect(try JSON.text(receiver) == text && JSON.decode(from: text.utf8) == receiver)
    }
}
