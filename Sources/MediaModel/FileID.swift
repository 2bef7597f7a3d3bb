import HearthBase

/// The number that stands for a file: a hash of its real path, and so the same in the library and outside it.
///
/// Saved resume points and playlists hold these numbers, so the arithmetic here must never change.
package enum FileID {
    /// The number by which the index knows a folder from its other collections.
    private static let folderSeed = 7
    private static let folderBits = 0x7FFF << 48

    /// The top bits come from the folder alone, which keeps the files of a folder on neighbouring pages of the index.
    package static func file(named name: String, in folder: Int) -> Int {
        folder & folderBits | hash(name, seed: folder) & ~folderBits
    }

    package static func file(at path: String) -> Int { file(named: path.fileName, in: folder(at: path.parentFolder)) }

    package static func folder(at path: String) -> Int { hash(path, seed: folderSeed) }

    /// FNV-1a between two rounds of SplitMix64's mixing, cut to 63 bits.
    package static func hash(_ text: String, seed: Int) -> Int {
        var state = mix(UInt64(truncatingIfNeeded: seed))
        var text = text
        text.withUTF8 { for byte in $0 { state = (state ^ UInt64(byte)) &* 0x100_0000_01B3 } }
        return Int(mix(state) >> 1)
    }

    private static func mix(_ value: UInt64) -> UInt64 {
        var value = (value ^ value >> 30) &* 0xBF58_476D_1CE4_E5B9
        value = (value ^ value >> 27) &* 0x94D0_49BB_1331_11EB
        return value ^ value >> 31
    }
}
