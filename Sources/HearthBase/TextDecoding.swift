import Glibc

extension String {
    /// Reads text in whichever usual encoding it has.
    ///
    /// A byte order mark decides first, then UTF-16 by its zero bytes, then valid UTF-8, then the encoding that the
    /// text was `declared` to have, and last Windows-1252, in which any bytes mean something.
    package init(guessingEncodingOf bytes: [UInt8], declared: String? = nil) {
        let marks: [(mark: [UInt8], encoding: String)] = [
            ([0xFF, 0xFE, 0, 0], "UTF-32LE"), ([0, 0, 0xFE, 0xFF], "UTF-32BE"),
            ([0xFF, 0xFE], "UTF-16LE"), ([0xFE, 0xFF], "UTF-16BE"), ([0xEF, 0xBB, 0xBF], "UTF-8"),
        ]
        if let (mark, encoding) = marks.first(where: { bytes.starts(with: $0.mark) }) {
            self = String(converting: Array(bytes.dropFirst(mark.count)), from: encoding) ?? ""
        } else if let encoding = Self.unmarkedUTF16(bytes), let text = String(converting: bytes, from: encoding) {
            self = text
        } else if let text = String(validating: bytes, as: UTF8.self) {
            self = text
        } else {
            let legacy = declared.flatMap { name in
                ["ISO-8859-1", "US-ASCII"].contains(name.uppercased()) || name.uppercased().hasPrefix("UTF")
                    ? nil : String(converting: bytes, from: name)
            }
            self = legacy ?? String(converting: bytes, from: "WINDOWS-1252") ?? String(decoding: bytes, as: UTF8.self)
        }
    }

    /// Converts with iconv, putting U+FFFD for what is invalid. Nil if the encoding is unknown.
    package init?(converting bytes: [UInt8], from encoding: String) {
        let converter = iconv_open("UTF-8", encoding)
        guard Int(bitPattern: converter) != -1 else { return nil }
        defer { iconv_close(converter) }
        var input = bytes.map { CChar(bitPattern: $0) }
        var output: [UInt8] = []
        var chunk = [CChar](repeating: 0, count: 16_384)
        input.withUnsafeMutableBufferPointer { input in
            var (source, left) = (input.baseAddress, input.count)
            while left > 0 {
                let isStuck = chunk.withUnsafeMutableBufferPointer { chunk in
                    var (target, room) = (chunk.baseAddress, chunk.count)
                    let isStuck = iconv(converter, &source, &left, &target, &room) == -1 && errno != E2BIG
                    output += UnsafeRawBufferPointer(chunk).dropLast(room)
                    return isStuck
                }
                guard isStuck, left > 0 else { continue }
                let unit = Swift.min(left, encoding.hasPrefix("UTF-16") ? 2 : 1)
                output += "\u{FFFD}".utf8
                (source, left) = (source?.advanced(by: unit), left - unit)
            }
        }
        self.init(decoding: output, as: UTF8.self)
    }

    private static func unmarkedUTF16(_ bytes: [UInt8]) -> String? {
        let pairs = stride(from: 0, to: Swift.min(bytes.count, 128) - 1, by: 2).map { (bytes[$0], bytes[$0 + 1]) }
        if pairs.count(where: { $0 != 0 && $1 == 0 }) > pairs.count / 3 { return "UTF-16LE" }
        if pairs.count(where: { $0 == 0 && $1 != 0 }) > pairs.count / 3 { return "UTF-16BE" }
        return nil
    }
}
