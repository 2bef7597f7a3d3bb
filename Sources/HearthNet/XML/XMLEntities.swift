/// Reads references in damaged text. An `&` that begins no known reference is an ampersand.
enum XMLEntities {
    private static let longestReference = 10

    /// XML's five, and the HTML names that servers leak from tags and web pages.
    private static let named: [Substring: Unicode.Scalar] = [
        "amp": "&", "lt": "<", "gt": ">", "quot": "\"", "apos": "'", "nbsp": "\u{A0}", "copy": "©", "reg": "®",
        "trade": "™", "ndash": "–", "mdash": "—", "hellip": "…", "lsquo": "‘", "rsquo": "’", "ldquo": "“",
        "rdquo": "”", "aacute": "á", "agrave": "à", "acirc": "â", "aring": "å", "auml": "ä", "ccedil": "ç",
        "eacute": "é", "egrave": "è", "ecirc": "ê", "euml": "ë", "iacute": "í", "iuml": "ï", "ntilde": "ñ",
        "oacute": "ó", "ocirc": "ô", "oslash": "ø", "ouml": "ö", "uacute": "ú", "uuml": "ü", "szlig": "ß",
        "Auml": "Ä", "Eacute": "É", "Ouml": "Ö", "Uuml": "Ü",
    ]

    static func unescape(_ bytes: ArraySlice<UInt8>) -> String {
        var output: [UInt8] = []
        var rest = bytes
        while let ampersand = rest.firstIndex(of: UInt8(ascii: "&")) {
            output += rest[..<ampersand]
            rest = rest[ampersand...]
            output += scalar(from: &rest).utf8
        }
        return output.isEmpty ? String(decoding: rest, as: UTF8.self) : String(decoding: output + rest, as: UTF8.self)
    }

    private static func scalar(from rest: inout ArraySlice<UInt8>) -> Unicode.Scalar {
        var probe = rest
        guard let code = code(from: &probe) else {
            rest = rest.dropFirst()
            return "&"
        }
        rest = probe
        return Unicode.Scalar(code) ?? surrogatePair(high: code, from: &rest) ?? "\u{FFFD}"
    }

    /// Java servers write an emoji as two references, one for each UTF-16 unit.
    private static func surrogatePair(high: UInt32, from rest: inout ArraySlice<UInt8>) -> Unicode.Scalar? {
        var probe = rest
        guard (0xD800...0xDBFF).contains(high) else { return nil }
        guard let low = code(from: &probe), (0xDC00...0xDFFF).contains(low) else { return nil }
        rest = probe
        return Unicode.Scalar(0x10000 + (high - 0xD800) << 10 + (low - 0xDC00))
    }

    private static func code(from rest: inout ArraySlice<UInt8>) -> UInt32? {
        guard rest.first == UInt8(ascii: "&"), let end = rest.prefix(longestReference).firstIndex(of: UInt8(ascii: ";"))
        else { return nil }
        let name = String(decoding: rest[..<end], as: UTF8.self).dropFirst()
        rest = rest[(end + 1)...]
        if name.hasPrefix("#x") || name.hasPrefix("#X") { return UInt32(name.dropFirst(2), radix: 16) }
        return name.hasPrefix("#") ? UInt32(name.dropFirst()) : named[name]?.value
    }
}
