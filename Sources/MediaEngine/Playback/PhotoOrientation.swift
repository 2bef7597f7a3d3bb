/// Cameras store a photo as the sensor saw it, with a tag that says which way is up. GStreamer 1.22 does not read it.
enum PhotoOrientation {
    /// `videoflip`'s names for EXIF's orientations 1 to 8.
    private static let directions = ["identity", "horiz", "180", "vert", "ul-lr", "90r", "ur-ll", "90l"]
    private static let orientationTag = 0x0112

    /// How to turn the JPEG file that begins with these bytes, if it says.
    static func direction(ofJPEG head: [UInt8]) -> String? {
        guard head.starts(with: [0xFF, 0xD8]), let marker = head.firstRange(of: Array("Exif\0\0".utf8)) else {
            return nil
        }
        let tiff = head[marker.upperBound...]
        func number(at offset: Int, size: Int = 2) -> Int {
            let bytes = Array(tiff.dropFirst(offset).prefix(size))
            return (tiff.first == UInt8(ascii: "I") ? bytes.reversed() : bytes).reduce(0) { $0 << 8 | Int($1) }
        }
        let directory = number(at: 4, size: 4)
        let entries = (0..<min(number(at: directory), 256)).map { directory + 2 + 12 * $0 }
        guard let entry = entries.first(where: { number(at: $0) == orientationTag }) else { return nil }
        let index = number(at: entry + 8) - 1
        return directions.indices.contains(index) ? directions[index] : nil
    }
}
