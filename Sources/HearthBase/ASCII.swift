extension String {
    /// Several times faster than `lowercased()`, which a scan would call a dozen times for each file.
    package var lowercasedASCII: String {
        var text = self
        return text.withUTF8 { source in
            String(unsafeUninitializedCapacity: source.count) { lower in
                for (index, byte) in source.enumerated() { lower[index] = byte &- 0x41 < 26 ? byte | 0x20 : byte }
                return source.count
            }
        }
    }
}

extension UInt8 {
    @inlinable package var isDigit: Bool { self >= UInt8(ascii: "0") && self <= UInt8(ascii: "9") }
}
