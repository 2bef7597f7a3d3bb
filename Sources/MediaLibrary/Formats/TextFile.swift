import CTags
import HearthBase

/// Playlists and subtitles, which people save in any encoding and with any line ending.
enum TextFile {
    static let largest = 32 << 20

    static func contents(of file: OpenFile, named name: String) throws -> [UInt8] {
        guard file.size <= largest else {
            throw Failure(
                .limit, "\(name) is larger than \(Limits.describe(bytes: largest)), the limit for a text file.")
        }
        return try file.read(at: 0, count: file.size)
    }

    /// The text, with `\n` at the end of each line.
    ///
    /// - Parameter language: A code such as `pl`, which settles the code page of a file that is not Unicode.
    static func decode(_ bytes: [UInt8], language: String? = nil) -> String {
        let isUTF8 = String(validating: bytes, as: UTF8.self) != nil
        let text = String(guessingEncodingOf: bytes, declared: isUTF8 ? nil : legacyEncoding(of: bytes, language))
        var (result, previous) = ([UInt8](), UInt8(0))
        for byte in text.utf8 {
            if byte != 0x0A || previous != 0x0D { result.append(byte == 0x0D ? 0x0A : byte) }
            previous = byte
        }
        return String(decoding: result, as: UTF8.self)
    }

    /// Nil for Windows-1252. Statistics tell other scripts apart from a few words, but Latin code pages only from
    /// pages of text, so a short Latin text is not left to them.
    private static func legacyEncoding(of bytes: [UInt8], _ language: String?) -> String? {
        let high = bytes.count { $0 >= 0x80 }
        let inRuns = zip(bytes, bytes.dropFirst()).count { $0 >= 0x80 && $1 >= 0x80 }
        let isLatin = inRuns < 8 || inRuns * 5 < high * 2
        if let language, let page = codePages.first(where: { $0.value.contains(language) }) { return page.key }
        guard !isLatin || high >= 100, let detector = uchardet_new() else { return nil }
        defer { uchardet_delete(detector) }
        let sample = bytes.prefix(1 << 18).map { CChar(bitPattern: $0) }
        uchardet_handle_data(detector, sample, sample.count)
        uchardet_data_end(detector)
        let guess = String(cString: uchardet_get_charset(detector))
        return isLatin
            ? ["WINDOWS-1250": guess, "ISO-8859-2": guess, "ISO-8859-9": "WINDOWS-1254"][guess] : guess.nonEmpty
    }

    private static let codePages: [String: Set<String>] = [
        "WINDOWS-1250": [
            "pl", "pol", "cs", "cze", "ces", "sk", "slo", "hu", "hun", "ro", "rum", "hr", "hrv", "sl", "slv",
        ],
        "WINDOWS-1251": ["ru", "rus", "uk", "ukr", "bg", "bul"],
        "WINDOWS-1253": ["el", "gre", "ell"],
        "WINDOWS-1254": ["tr", "tur"],
        "WINDOWS-1255": ["he", "heb"],
        "WINDOWS-1256": ["ar", "ara", "fa", "per"],
        "WINDOWS-1257": ["lt", "lit", "lv", "lav", "et", "est"],
    ]
}
