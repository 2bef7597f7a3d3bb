import MediaModel
import TestSupport
import Testing

@Suite struct SubtitleTests {
    @Test func cuesMoveAndSurviveDamage() {
        func moved(_ text: String) -> String { SubtitleCue.srt(SubtitleCue.all(in: text), from: 10) }
        let cues = "1\n00:00:09,000 --> 00:00:11,000\nOne\n\n2\n00:01:00,250 --> 00:01:01,000 X1:1\nTwo\n"
        #expect(moved(cues) == "1\n00:00:00,000 --> 00:00:01,000\nOne\n\n2\n00:00:50,250 --> 00:00:51,000\nTwo\n\n")
        for bytes in mutations(of: Array(cues.utf8), count: 200) {
            let once = moved(String(decoding: bytes, as: UTF8.self))
            #expect(once.isEmpty || once.hasPrefix("1\n"))
        }
    }

    @Test func textStaysTextInWebVTT() {
        let cues = SubtitleCue.all(in: "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>R&B</i> <v x> a --> b\n")
        #expect(cues.map(\.webVTT) == ["00:00:01.000 --> 00:00:02.000\n<i>R&amp;B</i> &lt;v x> a --&gt; b\n\n"])
    }

    @Test(arguments: [
        ("It.srt", ""), ("It.ger.srt", ".de"), ("It.en.forced.ass", ".en.forced"), ("2_English.srt", ".en"),
        ("It.pt-BR.vtt", ".pt"), ("It.en.hi.srt", ".en"), ("It.hi.srt", ".hi"), ("It.sdh.srt", ""),
    ])
    func aNameTellsTheLanguage(name: String, labels: String) {
        #expect(SubtitleFile(url: "", name: name, after: "It").labels == labels)
    }
}
