import HearthBase

/// The edit list with which an MP4 file skips its encoder's padding.
///
/// GStreamer 1.22 obeys it by dropping the first and the last packet whole, which spoils the start and loses the end
/// of each track. So it is hidden from GStreamer and applied to the decoded sound.
struct EditList: Equatable {
    /// In seconds.
    let start: Double
    let duration: Double

    /// No encoder's delay is longer. An edit that skips more was somebody's cut, and is left to GStreamer.
    private static let longestDelay = 0.4

    /// Finds the single edit of a file with a single track, renames its box to `free`, and makes the movie as
    /// long as it is without the edit.
    init?(takingFrom bytes: UnsafeMutableRawBufferPointer) {
        func box(_ name: String, after start: Int = 0) -> Int? {
            UnsafeRawBufferPointer(rebasing: bytes[start...]).offset(after: name).map { start + $0 }
        }
        func number(at start: Int, size: Int = 4) -> Double {
            bytes.dropFirst(start).prefix(size).reduce(0) { $0 * 256 + Double($1) }
        }
        /// Boxes of version 1 have times of eight bytes.
        func timeSize(of box: Int) -> Int { number(at: box, size: 1) == 1 ? 8 : 4 }
        func timescale(of header: Int) -> Double { number(at: header + 4 + 2 * timeSize(of: header)) }

        guard let movie = box("mvhd"), let edits = box("edts", after: movie), let list = box("elst", after: edits),
            let media = box("mdhd", after: list)
        else { return nil }
        let hasOneEdit = list == edits + 8 && number(at: list + 4) == 1
        let hasOneTrack = box("mdhd", after: media) == nil
        guard hasOneEdit, hasOneTrack else { return nil }
        guard timescale(of: movie) > 0, timescale(of: media) > 0 else { return nil }
        let size = timeSize(of: list)
        duration = number(at: list + 8, size: size) / timescale(of: movie)
        start = number(at: list + 8 + size, size: size) / timescale(of: media)
        let isPlausible = start < Self.longestDelay && duration > 0 && duration < 1e7
        guard isPlausible else { return nil }
        let length = UInt64(((start + duration) * timescale(of: movie)).rounded(.up)).bigEndianBytes.suffix(
            timeSize(of: movie))
        let field = movie + 8 + 2 * length.count
        guard field + length.count <= edits else { return nil }
        bytes[field..<field + length.count].copyBytes(from: length)
        bytes[edits - 4..<edits].copyBytes(from: "free".utf8)
    }

    func padding(atRate rate: Int) -> EncoderPadding {
        func frames(_ seconds: Double) -> Int { Int(clamping: seconds * Double(rate)) }
        return EncoderPadding(leading: frames(start), music: frames(duration), trailing: nil)
    }
}
