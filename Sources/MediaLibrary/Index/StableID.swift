/// Row ids that are hashes of what they stand for, so that they survive rescans, restarts and a rebuilt index.
///
/// Saved resume points hold these ids, so the arithmetic here must never change.
enum StableID {
    private static let folderBits = 0x7FFF << 48

    /// The top bits come from the folder alone, which keeps the files of a folder on neighbouring pages of the index.
    static func file(named name: String, in folder: Int) -> Int {
        folder & folderBits | hash(name, seed: folder) & ~folderBits
    }

    static func file(at path: String) -> Int { file(named: path.fileName, in: folder(at: path.parentFolder)) }

    static func folder(at path: String) -> Int { collection(.folder, key: path) }

    /// - Parameter owner: Tells apart collections that have the same key, as an artist does for albums.
    static func collection(_ kind: ObjectKind, key: String, owner: Int = 0) -> Int {
        hash(key, seed: owner &* 31 &+ kind.rawValue)
    }

    /// FNV-1a between two rounds of SplitMix64's mixing, cut to 63 bits.
    private static func hash(_ text: String, seed: Int) -> Int {
        var state = mix(UInt64(truncatingIfNeeded: seed))
        for byte in text.utf8 { state = (state ^ UInt64(byte)) &* 0x100_0000_01B3 }
        return Int(mix(state) >> 1)
    }

    private static func mix(_ value: UInt64) -> UInt64 {
        var value = (value ^ value >> 30) &* 0xBF58_476D_1CE4_E5B9
        value = (value ^ value >> 27) &* 0x94D0_49BB_1331_11EB
        return value ^ value >> 31
    }
}
