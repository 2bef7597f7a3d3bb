import CICU

/// Text from bytes whose encoding is not known, and the encoding that was taken.
package struct DecodedText: Equatable, Sendable {
    /// Without a byte order mark.
    package let text: String
    /// What ICU's detector took the bytes for, such as `windows-1251`. Nil if they are valid UTF-8, which is no guess.
    ///
    /// The detector can be wrong, above all about a few words, so a message about the text should name this.
    package let guessedEncoding: String?

    package init(_ bytes: [UInt8]) {
        // UTF-16 without a byte order mark can be valid UTF-8 too, but has a zero in its first ASCII character.
        if !bytes.prefix(2).contains(0), let valid = String(validating: bytes, as: UTF8.self) {
            text = Self.withoutMark(valid)
            guessedEncoding = nil
        } else {
            let detected = Self.detect(bytes)
            text = Self.withoutMark(detected.text)
            guessedEncoding = detected.encoding
        }
    }

    /// Where ICU has no answer, the text is UTF-8 with U+FFFD for what is invalid.
    private static func detect(_ bytes: [UInt8]) -> (text: String, encoding: String) {
        if let library = cicu_load() {
            Log.noteOnce("Only UTF-8 text can be read, since ICU's \(String(cString: library)) is not installed.")
        }
        var units = [UInt16](repeating: 0, count: bytes.count)
        let size = Int32(clamping: bytes.count)
        let result = cicu_decode(bytes, size, &units, size)
        guard let encoding = result.encoding else { return (String(decoding: bytes, as: UTF8.self), "UTF-8") }
        return (String(decoding: units.prefix(Int(result.length)), as: UTF16.self), String(cString: encoding))
    }

    private static func withoutMark(_ text: String) -> String {
        text.unicodeScalars.first == "\u{FEFF}" ? String(text.unicodeScalars.dropFirst()) : text
    }
}

extension String {
    /// Reads text in whichever encoding it seems to have. `DecodedText` also tells which that was.
    package init(guessingEncodingOf bytes: [UInt8]) { self = DecodedText(bytes).text }
}
