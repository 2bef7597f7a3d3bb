import TestSupport
import Testing

@testable import hearthcast

@Suite struct KeystrokeTests {
    @Test(
        arguments: [
            ("\u{1B}[A\u{1B}OB\u{1B}[6~", [.up, .down, .pageDown]),
            ("é😀\r\u{7F}\u{3}", [.character("é"), .character("😀"), .enter, .backspace, .interrupt]),
            ("\u{1B}", [.escape]),
            ("\u{1B}[1;5Cq", [.character("q")]),
            ("\u{1B}[200~quit p\u{1B}[201~x", [.paste("quit p"), .character("x")]),
        ] as [(String, [Keystroke])])
    func readsKeys(typed: String, strokes: [Keystroke]) {
        let bytes = Array(typed.utf8)
        for cut in 0...bytes.count where bytes[..<cut].last != 0x1B || cut == bytes.count {
            var reader = KeystrokeReader()
            #expect(reader.read(Array(bytes[..<cut])) + reader.read(Array(bytes[cut...])) == strokes)
        }
        for damaged in mutations(of: bytes, count: 200) {
            var reader = KeystrokeReader()
            #expect(reader.read(damaged).count <= damaged.count)
        }
    }
}
