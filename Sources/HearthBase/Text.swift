extension StringProtocol {
    /// Without white space at either end.
    @inlinable package var trimmed: String {
        // Most texts begin and end in plain letters, and asking Unicode about them would cost far more.
        let isBare = utf8.withContiguousStorageIfAvailable { bytes in
            (0x21..<0x7F).contains(bytes.first ?? 0) && (0x21..<0x7F).contains(bytes.last ?? 0)
        }
        if isBare == true { return String(self) }
        guard let first = firstIndex(where: { !$0.isWhitespace }), let last = lastIndex(where: { !$0.isWhitespace })
        else { return "" }
        return String(self[first...last])
    }

    /// Nil in place of an empty string.
    @inlinable package var nonEmpty: String? { isEmpty ? nil : String(self) }

    /// The parts before and after the first `separator`.
    @inlinable package func split(once separator: Character) -> (before: SubSequence, after: SubSequence)? {
        firstIndex(of: separator).map { (self[..<$0], self[index(after: $0)...]) }
    }

    /// One line that a terminal or a header shows as it is: controls and direction overrides become spaces.
    package var printable: String { String(String.UnicodeScalarView(unicodeScalars.map { $0.isPrintable ? $0 : " " })) }

    /// A name that a device gave, as one line to show. Nil if nothing is left of it.
    package func line(atMost length: Int = 100) -> String? { printable.prefix(length).trimmed.nonEmpty }

    /// For a small device's message: a tag may be of any length, and so may one character of it.
    package func cut(toScalars count: Int) -> String { String(String.UnicodeScalarView(unicodeScalars.prefix(count))) }

    /// Escaped for use as one path segment or query value.
    package var percentEncoded: String {
        var result = ""
        for byte in utf8 {
            switch Unicode.Scalar(byte) {
            case "a"..."z", "A"..."Z", "0"..."9", "-", ".", "_", "~": result.unicodeScalars.append(Unicode.Scalar(byte))
            default: result += "%" + [byte].hex.uppercased()
            }
        }
        return result
    }

    /// With `%XX` escapes undone. A stray percent sign stays as it is.
    package var percentDecoded: String {
        var bytes: [UInt8] = []
        var rest = Array(utf8)[...]
        while let byte = rest.popFirst() {
            let digits = rest.prefix(byte == UInt8(ascii: "%") ? 2 : 0)
                .compactMap { Character(Unicode.Scalar($0)).hexDigitValue }
            if digits.count == 2 { rest = rest.dropFirst(2) }
            bytes.append(digits.count == 2 ? UInt8(digits[0] << 4 | digits[1]) : byte)
        }
        return String(decoding: bytes, as: UTF8.self)
    }
}

extension Unicode.Scalar {
    /// False for controls, line separators and direction overrides.
    package var isPrintable: Bool {
        switch value {
        case 0..<0x20, 0x7F...0x9F, 0x2028...0x202E, 0x2066...0x2069: false
        default: true
        }
    }
}

extension String {
    /// A number that is not negative, with zeros in front to make it at least `digits` long.
    package init(_ number: Int, digits: Int) {
        let plain = String(number)
        self = String(repeating: "0", count: Swift.max(0, digits - plain.utf8.count)) + plain
    }

    /// The text that a C function writes into a buffer of the given capacity.
    package init(filledBy fill: (UnsafeMutablePointer<CChar>, Int) -> Void) {
        var buffer = [CChar](repeating: 0, count: 512)
        fill(&buffer, buffer.count)
        self.init(decoding: buffer.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self)
    }
}
