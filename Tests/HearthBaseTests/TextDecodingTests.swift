import HearthBase
import TestSupport
import Testing

@Suite struct TextDecodingTests {
    @Test(arguments: [
        "43 61 66 c3a9 20 e282ac", "efbbbf 43 61 66 c3a9 20 e282ac",
        "fffe 4300 6100 6600 e900 2000 ac20", "feff 0043 0061 0066 00e9 0020 20ac",
        "4300 6100 6600 e900 2000 ac20", "0043 0061 0066 00e9 0020 20ac",
        "fffe0000 43000000 61000000 66000000 e9000000 20000000 ac200000",
    ])
    func everyUsualEncodingReadsTheSame(hex: String) {
        #expect(String(guessingEncodingOf: [UInt8](hex: hex)) == "Café €")
    }

    @Test func validUTF8IsNoGuess() {
        #expect(String(guessingEncodingOf: Array("é".utf8)) == "é")
        for text in ["", "é", "<a>The café</a>\0\0"] {
            #expect(DecodedText(Array(text.utf8)).text == text)
            #expect(DecodedText(Array(text.utf8)).guessedEncoding == nil)
        }
    }

    @Test func utf16IsDetectedEvenWhereItIsValidUTF8() {
        let decoded = DecodedText("#EXTM3U\nsong.mp3\n".utf8.flatMap { [$0, 0] })
        #expect(decoded.text == "#EXTM3U\nsong.mp3\n")
        #expect(decoded.guessedEncoding == "UTF-16LE")
    }

    /// "Café €" and "é" in Windows-1252, and "Да" in Windows-1251.
    @Test(arguments: [("43 61 66 e9 20 80", "UTF-16BE"), ("e9", "UTF-8"), ("c4 e0", "GB18030")])
    func aFewBytesAreMisreadAndTheEncodingTakenIsTold(hex: String, taken: String) {
        #expect(DecodedText([UInt8](hex: hex)).guessedEncoding == taken)
    }

    @Test func anyBytesGiveTextOrNameAnEncoding() {
        for bytes in mutations(of: [UInt8](hex: "43 61 66 e9 20 80 82b1 82f1 c4e0 0a 4040 f0f1")) {
            let decoded = DecodedText(bytes)
            #expect(decoded.guessedEncoding != nil || Array(decoded.text.utf8) == bytes, "\(bytes.hex)")
        }
    }
}
