import HearthBase

/// The size of a JPEG, PNG or WebP picture and the time at which it was taken, read without decoding it.
enum ImageHeader {
    /// Gives up to `count` bytes of the file from `offset`.
    typealias Source = (_ offset: Int, _ count: Int) throws -> [UInt8]

    private static let mostSegments = 256

    /// Nil if it is none of the three.
    static func read(using source: Source) throws -> MediaDetails? {
        let head = try source(0, 32)
        var details = MediaDetails()
        let isWebP = head.starts(with: "RIFF".utf8) && head.dropFirst(8).starts(with: "WEBPVP8".utf8)
        if head.starts(with: [0xFF, 0xD8]) {
            try readJPEG(source, into: &details)
        } else if head.starts(with: [0x89, 0x50, 0x4E, 0x47]) {
            details.width = head.number(at: 16, size: 4)
            details.height = head.number(at: 20, size: 4)
        } else if isWebP, head.count >= 26 {
            readWebP(head, into: &details)
        }
        return (details.width ?? 0) > 0 && (details.height ?? 0) > 0 ? details : nil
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
                details.date = try details.date ?? time(in: Exif(source(offset + 4, length).dropFirst(6)))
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

    /// Exif's DateTimeOriginal, or else its DateTime, as `YYYY-MM-DDTHH:MM:SS`.
    private static func time(in exif: Exif) -> String? {
        for text in exif.times {
            guard let day = MediaDetails.day(from: String(decoding: text, as: UTF8.self)) else { continue }
            let time = text.dropFirst(11)
            let isTime = time.count == 8 && time.allSatisfy { $0.isDigit || $0 == UInt8(ascii: ":") }
            return day + "T" + (isTime ? String(decoding: time, as: UTF8.self) : "00:00:00")
        }
        return nil
    }
}
