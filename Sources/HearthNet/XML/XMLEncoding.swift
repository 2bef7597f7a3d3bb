import HearthBase

/// Turns a document's bytes into UTF-8. The bytes are trusted over the declaration, which is often wrong.
enum XMLEncoding {
    static func utf8(from bytes: [UInt8]) -> [UInt8] {
        if bytes.starts(with: [0xFF, 0xFE]) || bytes.starts(with: [0x3C, 0]) { return convert(bytes, "UTF-16LE") }
        if bytes.starts(with: [0xFE, 0xFF]) || bytes.starts(with: [0, 0x3C]) { return convert(bytes, "UTF-16BE") }
        if String(validating: bytes, as: UTF8.self) != nil { return bytes }
        if let declared = declaredEncoding(of: bytes), !["utf-8", "iso-8859-1"].contains(declared) {
            return convert(bytes, declared)
        }
        return mendStrayBytes(in: bytes)
    }

    private static func convert(_ bytes: [UInt8], _ encoding: String) -> [UInt8] {
        String(converting: bytes, from: encoding).map { Array($0.utf8) } ?? mendStrayBytes(in: bytes)
    }

    private static func declaredEncoding(of bytes: [UInt8]) -> String? {
        let words = bytes.prefix(100).prefix { $0 != UInt8(ascii: ">") }.split { " \t\r\n=\"'".utf8.contains($0) }
        guard let key = words.firstIndex(where: { $0.elementsEqual("encoding".utf8) }) else { return nil }
        return words.dropFirst(key + 1).first.map { String(decoding: $0, as: UTF8.self).lowercased() }
    }

    /// Keeps what is valid UTF-8 and reads each other byte as Windows-1252: servers paste tags of both kinds into
    /// one reply.
    private static func mendStrayBytes(in bytes: [UInt8]) -> [UInt8] {
        var output: [UInt8] = []
        output.reserveCapacity(bytes.count + 64)
        var index = 0
        while index < bytes.count {
            let lead = bytes[index]
            let sequence = bytes[index...].prefix(max(1, (~lead).leadingZeroBitCount))
            if lead < 0x80 || String(validating: sequence, as: UTF8.self) != nil {
                output += sequence
                index += sequence.count
            } else {
                output += upperHalfOfWindows1252[Int(lead - 0x80)]
                index += 1
            }
        }
        return output
    }

    private static let upperHalfOfWindows1252: [[UInt8]] = (UInt8(0x80)...0xFF).map {
        Array((String(converting: [$0], from: "WINDOWS-1252") ?? "\u{FFFD}").utf8)
    }
}
