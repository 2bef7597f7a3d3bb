/// The tags that a camera puts in a photo. A TIFF file is made of the same.
package struct Exif {
    private static let mostEntries = 512

    /// Gives up to `count` bytes. Offsets count from the TIFF header.
    private let read: (_ offset: Int, _ count: Int) -> [UInt8]
    private let isBigEndian: Bool

    package init(_ tiff: ArraySlice<UInt8>) { self.init { Array(tiff.dropFirst($0).prefix($1)) } }

    package init(reading read: @escaping (_ offset: Int, _ count: Int) -> [UInt8]) {
        self.read = read
        isBigEndian = read(0, 1) == [UInt8(ascii: "M")]
    }

    /// Which way is up, from 1 to 8.
    package var orientation: Int? { value(of: 0x0112, in: firstDirectory) }

    /// Those of a TIFF file's first picture.
    package var width: Int? { value(of: 0x0100, in: firstDirectory) }
    package var height: Int? { value(of: 0x0101, in: firstDirectory) }

    /// DateTimeOriginal, DateTimeDigitized and DateTime, where present, each as `YYYY:MM:DD HH:MM:SS`.
    package var times: [[UInt8]] {
        let first = firstDirectory
        let camera = value(of: 0x8769, in: first)
        let places = [(0x9003, camera), (0x9003, first), (0x9004, camera), (0x0132, first)]
        return places.compactMap { tag, directory in value(of: tag, in: directory).map { read($0, 19) } }
    }

    private var firstDirectory: Int? { read(4, 4).number(at: 0, size: 4, bigEndian: isBigEndian) }

    /// A number, or the offset of anything longer.
    private func value(of tag: Int, in directory: Int?) -> Int? {
        guard let directory, let count = read(directory, 2).number(at: 0, size: 2, bigEndian: isBigEndian) else {
            return nil
        }
        let entries = read(directory + 2, min(count, Self.mostEntries) * 12)
        func number(_ offset: Int, size: Int) -> Int? { entries.number(at: offset, size: size, bigEndian: isBigEndian) }
        guard let entry = stride(from: 0, to: entries.count, by: 12).first(where: { number($0, size: 2) == tag }) else {
            return nil
        }
        let isShort = number(entry + 2, size: 2) == 3
        return number(entry + 8, size: isShort ? 2 : 4)
    }
}
