/// The tags that a camera puts in a photo.
package struct Exif {
    /// From the TIFF header on, which is where its offsets count from.
    private let tiff: ArraySlice<UInt8>

    package init(_ tiff: ArraySlice<UInt8>) { self.tiff = tiff }

    /// Which way is up, from 1 to 8.
    package var orientation: Int? { value(of: 0x0112, in: number(at: 4), size: 2) }

    /// DateTimeOriginal and DateTime, where present, each as `YYYY:MM:DD HH:MM:SS`.
    package var times: [ArraySlice<UInt8>] {
        let first = number(at: 4)
        return [value(of: 0x9003, in: value(of: 0x8769, in: first)), value(of: 0x0132, in: first)]
            .compactMap { $0.map { tiff.dropFirst($0).prefix(19) } }
    }

    private func number(at offset: Int, size: Int = 4) -> Int? {
        tiff.number(at: offset, size: size, bigEndian: tiff.first == UInt8(ascii: "M"))
    }

    private func value(of tag: Int, in directory: Int?, size: Int = 4) -> Int? {
        guard let directory, let count = number(at: directory, size: 2) else { return nil }
        let entry = (0..<min(count, tiff.count / 12)).lazy.map { directory + 2 + $0 * 12 }.first {
            number(at: $0, size: 2) == tag
        }
        return entry.flatMap { number(at: $0 + 8, size: size) }
    }
}
