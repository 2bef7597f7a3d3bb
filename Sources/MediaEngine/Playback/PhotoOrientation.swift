import HearthBase

/// Cameras store a photo as the sensor saw it, with a tag that says which way is up. GStreamer 1.22 does not read it.
enum PhotoOrientation {
    /// `videoflip`'s names for EXIF's orientations 1 to 8.
    private static let directions = ["identity", "horiz", "180", "vert", "ul-lr", "90r", "ur-ll", "90l"]

    /// How to turn the JPEG file that begins with these bytes, if it says.
    static func direction(ofJPEG head: [UInt8]) -> String? {
        guard head.starts(with: [0xFF, 0xD8]), let marker = head.firstRange(of: Array("Exif\0\0".utf8)) else {
            return nil
        }
        let orientation = Exif(head[marker.upperBound...]).orientation
        return orientation.flatMap { (1...directions.count).contains($0) ? directions[$0 - 1] : nil }
    }
}
