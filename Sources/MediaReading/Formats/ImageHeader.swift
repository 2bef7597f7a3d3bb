import HearthBase
import MediaModel

/// The size of a picture, which way up it is and the time at which it was taken, read without decoding it.
package enum ImageHeader {
    /// Gives up to `count` bytes of the file from `offset`.
    package typealias Source = (_ offset: Int, _ count: Int) throws -> [UInt8]

    private static let mostSegments = 256
    /// A PNG's picture may be cut into pieces of 8 KB.
    private static let mostChunks = 4_096
    private static let heifBrands = ["heic", "heix", "hevc", "mif1", "msf1", "avif", "avis"]

    /// A photo as one stream. Nil if it is no picture.
    package static func stream(using source: Source) throws -> MediaStream? {
        guard let details = try read(using: source) else { return nil }
        var stream = MediaStream(.video)
        stream.width = details.width
        stream.height = details.height
        stream.rotation = details.orientation.flatMap { [3: 180, 4: 180, 5: 90, 6: 90, 7: 270, 8: 270][$0] }
        stream.isMirrored = [2, 4, 5, 7].contains(details.orientation)
        return stream
    }

    /// The MIME type that a picture's first 32 bytes show, whatever its name says.
    package static func mimeType(of head: [UInt8]) -> String? {
        func has(_ mark: String, at offset: Int = 0) -> Bool { head.dropFirst(offset).starts(with: mark.utf8) }
        if head.starts(with: [0xFF, 0xD8]) { return "image/jpeg" }
        if head.starts(with: [0x89, 0x50, 0x4E, 0x47]) { return "image/png" }
        if has("RIFF"), has("WEBPVP8", at: 8), head.count >= 26 { return "image/webp" }
        if heifBrands.contains(where: { has("ftyp" + $0, at: 4) }) {
            return has("avi", at: 8) ? "image/avif" : "image/heic"
        }
        if has("GIF8") { return "image/gif" }
        if has("II*\0") || has("MM\0*") { return "image/tiff" }
        return has("BM") && has("\0\0\0\0", at: 6) ? "image/bmp" : nil
    }

    /// Nil if it is no picture. A size that its header does not give where expected is left unknown.
    package static func read(using source: Source) throws -> MediaDetails? {
        let head = try source(0, 32)
        var details = MediaDetails()
        switch mimeType(of: head) {
        case nil: return nil
        case "image/jpeg": try readJPEG(source, into: &details)
        case "image/png":
            details.width = head.number(at: 16, size: 4)
            details.height = head.number(at: 20, size: 4)
            try note(exifInPNG(source), in: &details)
        case "image/webp":
            readWebP(head, into: &details)
            try note(exifInWebP(source), in: &details)
        case "image/gif":
            details.width = head.number(at: 6, size: 2, bigEndian: false)
            details.height = head.number(at: 8, size: 2, bigEndian: false)
        case "image/tiff": return readTIFF(source)
        case "image/bmp": return readBMP(head)
        default:
            let header = try HEIFHeader(source)
            note(header.exif, in: &details)
            details.orientation = nil
            return details.sized(header.width, header.height)
        }
        return (details.width ?? 0) > 0 && (details.height ?? 0) > 0 ? details : nil
    }

    private static func note(_ bytes: [UInt8]?, in details: inout MediaDetails) {
        guard let bytes else { return }
        let exif = Exif(bytes.trimmingPrefix("Exif\0\0".utf8))
        details.date = details.date ?? time(in: exif)
        details.orientation = details.orientation ?? exif.orientation
    }

    private static func readTIFF(_ source: Source) -> MediaDetails {
        withoutActuallyEscaping(source) { source in
            let exif = Exif { offset, count in attempt("Reading a TIFF") { try source(offset, count) } ?? [] }
            var details = MediaDetails()
            details.date = time(in: exif)
            details.orientation = exif.orientation
            return details.sized(exif.width, exif.height)
        }
    }

    private static func readBMP(_ head: [UInt8]) -> MediaDetails {
        // A picture that is stored from the top down has a negative height.
        func length(at offset: Int) -> Int? {
            head.number(at: offset, size: 4, bigEndian: false).map { abs(Int(Int32(truncatingIfNeeded: $0))) }
        }
        return MediaDetails().sized(length(at: 18), length(at: 22))
    }

    /// Some programs write it after the picture.
    private static func exifInPNG(_ source: Source) throws -> [UInt8]? {
        var offset = 8
        for _ in 0..<mostChunks {
            let chunk = try source(offset, 8)
            guard let length = chunk.number(at: 0, size: 4), !chunk.dropFirst(4).starts(with: "IEND".utf8) else {
                break
            }
            if chunk.dropFirst(4).starts(with: "eXIf".utf8) { return try source(offset + 8, min(length, 1 << 16)) }
            offset += length + 12
        }
        return nil
    }

    private static func exifInWebP(_ source: Source) throws -> [UInt8]? {
        var offset = 12
        for _ in 0..<mostSegments {
            let chunk = try source(offset, 8)
            guard let length = chunk.number(at: 4, size: 4, bigEndian: false) else { break }
            if chunk.starts(with: "EXIF".utf8) { return try source(offset + 8, min(length, 1 << 16)) }
            offset += 8 + length + length % 2
        }
        return nil
    }

    private static func readJPEG(_ source: Source, into details: inout MediaDetails) throws {
        var offset = 2
        for _ in 0..<mostSegments {
            let segment = try source(offset, 10)
            guard segment.count == 10, segment[0] == 0xFF, let length = segment.number(at: 2, size: 2) else { return }
            switch segment[1] {
            case 0xC0...0xC3, 0xC5...0xC7, 0xC9...0xCB, 0xCD...0xCF:
                details.height = segment.number(at: 5, size: 2)
                details.width = segment.number(at: 7, size: 2)
                return
            case 0xE1 where segment.dropFirst(4).starts(with: "Exif".utf8):
                try note(source(offset + 4, length), in: &details)
            default: break
            }
            offset += segment[1] == 0xFF ? 1 : 2 + length
        }
    }

    private static func readWebP(_ head: [UInt8], into details: inout MediaDetails) {
        func number(_ offset: Int, _ size: Int) -> Int? { head.number(at: offset, size: size, bigEndian: false) }
        switch Unicode.Scalar(head[15]) {
        case "X":
            details.width = number(24, 3).map { $0 + 1 }
            details.height = number(27, 3).map { $0 + 1 }
        case "L":
            details.width = number(21, 4).map { $0 & 0x3FFF + 1 }
            details.height = number(21, 4).map { $0 >> 14 & 0x3FFF + 1 }
        default:
            details.width = number(26, 2).map { $0 & 0x3FFF }
            details.height = number(28, 2).map { $0 & 0x3FFF }
        }
    }

    /// The first of Exif's times that is one, as `YYYY-MM-DDTHH:MM:SS`.
    private static func time(in exif: Exif) -> String? {
        for text in exif.times {
            guard let day = MediaDetails.day(from: String(decoding: text.prefix(10), as: UTF8.self)) else { continue }
            let time = text.dropFirst(11)
            let isTime = time.count == 8 && time.allSatisfy { $0.isDigit || $0 == UInt8(ascii: ":") }
            return day + "T" + (isTime ? String(decoding: time, as: UTF8.self) : "00:00:00")
        }
        return nil
    }
}

extension MediaDetails {
    fileprivate func sized(_ width: Int?, _ height: Int?) -> MediaDetails {
        guard let width, let height, Quantity.pixels.holds(width), Quantity.pixels.holds(height) else { return self }
        var details = self
        details.width = width
        details.height = height
        return details
    }
}
