import CUTF8Proc
import Glibc
import HearthBase

extension String {
    /// Without spaces and punctuation, unless it has nothing else.
    package var lettersAndDigits: String { filter { $0.isLetter || $0.isNumber }.nonEmpty ?? self }

    /// The form in which text is compared: without case, accents, or differences of width and normalisation.
    package var folded: String {
        guard utf8.contains(where: { $0 >= 0x80 }) else { return lowercasedASCII }
        var mapped: UnsafeMutablePointer<UInt8>?
        let options = [UTF8PROC_DECOMPOSE, UTF8PROC_COMPAT, UTF8PROC_CASEFOLD, UTF8PROC_IGNORE].reduce(0) {
            $0 | $1.rawValue
        }
        let count = utf8proc_map(self, utf8.count, &mapped, utf8proc_option_t(options))
        defer { free(mapped) }
        guard count >= 0 else { return lowercased() }
        var result = ""
        for scalar in String(decoding: UnsafeBufferPointer(start: mapped, count: count), as: UTF8.self).unicodeScalars {
            if let plain = Self.plainSpelling(of: scalar) {
                result += plain
            } else {
                result.unicodeScalars.append(scalar)
            }
        }
        return result
    }

    /// Text whose byte order is the order that people expect: "Episode 2" before "Episode 10".
    package var naturalSortKey: String {
        var source = folded
        return source.withUTF8 { source in
            // A number grows by two bytes.
            String(unsafeUninitializedCapacity: 3 * source.count) { key in
                var length = 0
                func put(_ byte: UInt8) {
                    key[length] = byte
                    length += 1
                }
                var rest = source[...]
                while let first = rest.first {
                    guard first.isDigit else {
                        put(rest.removeFirst())
                        continue
                    }
                    let run = rest.prefix(while: \.isDigit)
                    rest = rest.dropFirst(run.count)
                    // A number is written after its length, so that a shorter one sorts first.
                    let digits = run.drop { $0 == UInt8(ascii: "0") }
                    put(UInt8(ascii: "0"))
                    put(UInt8(ascii: "0") + UInt8(Swift.min(digits.count, 64)))
                    for digit in digits { put(digit) }
                }
                return length
            }
        }
    }

    /// Accents go, but not the marks that Indic scripts, Thai and kana spell with. Letters that Unicode does not
    /// decompose, and typographic punctuation, become what people type for them.
    private static func plainSpelling(of scalar: Unicode.Scalar) -> String? {
        switch scalar {
        case "\u{300}"..."\u{36F}", "\u{591}"..."\u{5BD}", "\u{5C1}", "\u{5C2}", "\u{64B}"..."\u{652}": ""
        case "æ": "ae"
        case "œ": "oe"
        case "ø": "o"
        case "ð", "đ": "d"
        case "þ": "th"
        case "ł": "l"
        case "ı": "i"
        case "‘", "’", "ʼ": "'"
        case "“", "”": "\""
        case "\u{2010}"..."\u{2015}": "-"
        default: nil
        }
    }
}
