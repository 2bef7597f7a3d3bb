import HearthBase
import MediaModel
import Testing

@testable import HubLive

@Suite struct TitleInterleaverTests {
    @Test(arguments: [
        ("Blue", "Joni - Blue"), ("a';StreamUrl='b\n", "Joni - a’;StreamUrl='b "),
        (String(repeating: "🎵", count: 5000), "Joni - " + String(repeating: "🎵", count: 193)),
    ])
    func aTitleIsToldOnceBetweenUntouchedSound(title: String, shown: String) throws {
        var titles = LiveTitles()
        (titles.title, titles.artist) = (title, "Joni")
        let sound = (0..<2 * TitleInterleaver.interval + 10).map { UInt8(truncatingIfNeeded: $0) }
        var interleaver = TitleInterleaver()
        var reader = ByteReader([sound[..<7], sound[7...]].flatMap { interleaver.pass(Array($0), titles: titles) })
        var (heard, told) = ([UInt8](), [String]())
        for _ in 0..<2 {
            heard += try reader.bytes(TitleInterleaver.interval)
            let block = try reader.bytes(16 * Int(reader.read(UInt8.self)))
            told.append(String(decoding: block.prefix { $0 != 0 }, as: UTF8.self))
        }
        #expect(heard + reader.rest == sound)
        #expect(told == ["StreamTitle='\(shown)';", ""])
    }
}
