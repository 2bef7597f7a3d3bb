import HearthBase
import HearthNet
import HearthStore
import TestSupport
import Testing

@testable import MediaLibrary
@testable import MediaReading

private let m3u =
    "#EXTM3U\n#EXTINF:12.5 group=\"a,b\",Été, encore\nMusic\\Été.mp3\n\n# old.mp3\n  http://radio.test/a?b=1  \n"
private let pls =
    "[playlist]\nFile2=http://radio.test/a?b=1\nLength2=-1\nfile1 = Music\\Été.mp3\nTitle1=Été, encore\nLength1=12.5\nVersion=2\n"

private let asx = """
    <ASX version="3.0">\n<Title>Été FM</Title>\n<Entry><Ref HREF="http://radio.test/a?b=1&c=2"/>
    <ref href="http://mirror.test/"/></ENTRY></asx>
    """
private let xspf = """
    <?xml version="1.0" encoding="UTF-8"?>\n<playlist xmlns="http://xspf.org/ns/0/"><trackList><track>
    <location>http://radio.test/a?b=1&amp;c=2</location><title>Été FM</title></track></trackList></playlist>
    """
private let srt = "1\n00:00:01,000 --> 00:00:02,000\nDéjà vu, señor\n"
private let vtt = "WEBVTT\n\n00:01.000 --> 00:02.000 align:start\nDéjà vu, señor\n"
private let ass = """
    [Script Info]\nScriptType: v4.00+\n\n[Events]
    Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
    Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\an8}Déjà vu, señor\n
    """

/// The ways in which editors save Western text.
private func savedForms(of text: String) -> [[UInt8]] {
    ["\n", "\r\n", "\r"].flatMap { ending -> [[UInt8]] in
        let text = text.replacing("\n", with: ending)
        let little = text.utf16.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }
        return [
            Array(text.utf8), [0xEF, 0xBB, 0xBF] + text.utf8, text.unicodeScalars.map { UInt8($0.value) }, little,
            [0xFF, 0xFE] + little, [0xFE, 0xFF] + text.utf16.flatMap(\.bigEndianBytes),
        ]
    }
}

struct FormatTests {
    @Test(arguments: savedForms(of: m3u) + savedForms(of: pls)) func playlistReadsTheSame(bytes: [UInt8]) throws {
        let entries = try PlaylistFile.parse(bytes)
        #expect(
            entries == [
                .init(location: "Music\\Été.mp3", title: "Été, encore", duration: 12.5),
                .init(location: "http://radio.test/a?b=1"),
            ])
        #expect(entries.map(\.isRemote) == [false, true])
    }

    @Test(
        arguments: [
            (Array("Été.mp3\n".utf8), ""),
            ("#EXTM3U\nMusic/Été indien.mp3\n".unicodeScalars.map { UInt8($0.value) }, "ISO-8859-1"),
        ] as [([UInt8], String)])
    func anEntryWithoutAFileNamesAGuessedEncoding(bytes: [UInt8], encoding: String) throws {
        let folder = try TemporaryFolder()
        let notes = try LocalFinder([folder.write("Mix.m3u", bytes)], encodings: TagEncodings()).notes
        let advice =
            encoding.isEmpty ? "" : " The playlist was read as \(encoding). If that is wrong, save it as UTF-8."
        #expect(notes.map { $0.hasSuffix("Mix.m3u: no such media file." + advice) } == [true], "\(notes)")
    }

    @Test func playlistLimit() throws {
        func lines(_ count: Int) -> [UInt8] { Array(String(repeating: "a\n", count: count).utf8) }
        #expect(try PlaylistFile.parse(lines(Limits.queueEntries)).count == Limits.queueEntries)
        #expect(
            #expect(throws: Failure.self) { try PlaylistFile.parse(lines(Limits.queueEntries + 1)) }?.kind == .limit)
    }

    @Test(arguments: [srt, vtt, ass].flatMap(savedForms)) func subtitlesReadTheSame(bytes: [UInt8]) async throws {
        #expect(try await Subtitles.srt(bytes, named: "Film.srt").trimmed == srt.trimmed)
    }

    @Test(arguments: savedForms(of: asx) + savedForms(of: xspf)) func stationListsReadTheSame(bytes: [UInt8]) throws {
        #expect(try PlaylistFile.parse(bytes) == [.init(location: "http://radio.test/a?b=1&c=2", title: "Été FM")])
    }

    @Test(arguments: [
        "<asx><entry><ref href=''/></entry><entry><ref href=' '/><ref href=' mms://h/a '/></entry></asx>",
        "<asx><entryref href=''/><entryref href='http://h/a'/></asx>",
        "<playlist><trackList><track><location> </location></track><track><location>http://h/a</location></track>"
            + "</trackList></playlist>",
        "[playlist]\nFile1= \nFile2=http://h/a\n",
    ])
    func anEntryWithABlankAddressIsLeftOut(list: String) throws {
        #expect(try PlaylistFile.parse(Array(list.utf8)) == [.init(location: "http://h/a")])
    }

    @Test(arguments: [
        ("Film.srt", "WINDOWS-1251", "Привет, как твои дела сегодня? Я очень рад тебя видеть."),
        ("Film.srt", "WINDOWS-1253", "Καλημέρα, τι κάνεις σήμερα; Χαίρομαι πολύ που σε βλέπω."),
        ("Film.srt", "SHIFT_JIS", "こんにちは、今日はいい天気ですね。お元気ですか。"),
        ("Film.srt", "GBK", "你好，今天天气很好。我们一起去看电影吧，这是一个很好的主意。"),
        ("Film.srt", "WINDOWS-1252", "“Ça coûte 5 € – déjà…”"),
        ("Film.pl.srt", "WINDOWS-1250", "Zażółć gęślą jaźń"),
    ])
    func legacySubtitles(name: String, encoding: String, line: String) async throws {
        let text = "1\n00:00:01,000 --> 00:00:02,000\n\(line)\n"
        let folder = try TemporaryFolder()
        let bytes = try await ChildProcess.run(
            ["iconv", "-f", "UTF-8", "-t", encoding, folder.write(name, text.utf8)], timeout: .seconds(60))
        #expect(try await Subtitles.srt(bytes, named: name) == text)
    }

    @Test func subtitlesBelongToTheirVideo() throws {
        let folder = try TemporaryFolder()
        let beside = ["Film.en.srt", "film.SRT", "Film.2.srt", "Film.de.forced.ass", "Filmy.srt"]
        let below = ["Subs/Film.fr.vtt", "Subs/Other.fr.vtt", "Subs/Film/2_Dutch.srt", "Subs/Film/10_Danish.srt"]
        for name in ["Film.mkv", "Other.mkv"] + beside + below { try folder.write(name, [0]) }
        let finder = SubtitleFinder(folder: folder.path, entries: try FolderListing(path: folder.path).entries)
        #expect(
            finder.paths(for: "Film.mkv") == [
                "film.SRT", "Film.de.forced.ass", "Film.en.srt", "Subs/Film.fr.vtt", "Subs/Film/2_Dutch.srt",
                "Subs/Film/10_Danish.srt",
            ])
    }

    @Test(arguments: [
        ("Straße", "strasse"), ("İSTANBUL", "istanbul"), ("Sigurðsson Ø", "sigurdsson o"), ("ＡＢＣ", "abc"),
        ("ΑΘΉΝΑΣ", "αθηνασ"),
    ])
    func folding(text: String, folded: String) { #expect(text.folded == folded) }

    @Test func naturalOrder() {
        let sorted = ["02 b", "2 c", "10", "a", "A 9", "a 010", "Á 100", "b"]
        #expect(sorted.reversed().sorted { $0.naturalSortKey < $1.naturalSortKey } == sorted)
    }

    @Test(arguments: [
        ("CD 2", DiscLabel(number: 2, rest: "")), ("Été - Disc 01", DiscLabel(number: 1, rest: "Été")),
        ("Wall (disk 2 of 3)", DiscLabel(number: 2, rest: "Wall")), ("ABCD 2", nil), ("Disco 2000", nil), ("CD", nil),
    ])
    func discLabels(name: String, label: DiscLabel?) { #expect(DiscLabel(ending: name) == label) }

    @Test(arguments: [
        ("1999", "1999-01-01"), ("1999-5", "1999-05-01"), ("2001-02-03T04:05+01", "2001-02-03"), ("0000:00:00", nil),
        ("May", nil),
    ])
    func days(text: String, day: String?) { #expect(MediaDetails.day(from: text) == day) }

    @Test func mutatedInputNeverTraps() async throws {
        for bytes in mutations(of: Array(m3u.utf8)) + mutations(of: Array(pls.utf8)) {
            #expect(try PlaylistFile.parse(bytes).allSatisfy { !$0.location.isEmpty })
            #expect(try await !Subtitles.srt(bytes, named: "a.srt").utf8.contains(0x0D))
        }
        for bytes in mutations(of: jpeg(taken: "2019:07:01 08:00:00")) {
            let details = try ImageHeader.read { Array(bytes.dropFirst($0).prefix($1)) }
            #expect(details?.date?.count ?? 19 == 19)
        }
    }
}
