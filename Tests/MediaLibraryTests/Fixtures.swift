import FoundationEssentials
import HearthBase
import HearthStore
import TestSupport

@testable import MediaLibrary

/// A silent MP3 with these ID3v2.4 text frames.
func mp3(_ frames: [String: String?] = [:]) -> [UInt8] {
    func size(_ count: Int) -> [UInt8] { [21, 14, 7, 0].map { UInt8(count >> $0 & 0x7F) } }
    var tag: [UInt8] = []
    for case (let name, let text?) in frames {
        tag += Array(name.utf8) + size(text.utf8.count + 1) + [0, 0, 3] + text.utf8
    }
    let frame: [UInt8] = [0xFF, 0xFB, 0x90, 0x00] + repeatElement(0, count: 413)
    return Array("ID3".utf8) + [4, 0, 0] + size(tag.count) + tag + repeatElement(frame, count: 10).joined()
}

func track(
    _ title: String, by artist: String? = nil, on album: String? = nil, of owner: String? = nil, number: Int? = nil,
    disc: Int? = nil, genre: String? = nil
) -> [UInt8] {
    mp3([
        "TIT2": title, "TPE1": artist, "TALB": album, "TPE2": owner, "TRCK": number.map(String.init),
        "TPOS": disc.map(String.init), "TCON": genre,
    ])
}

/// The blocks of a FLAC file, with these comments and perhaps a picture of that type.
func flac(_ comments: [String] = [], seconds: UInt64 = 10, pictureType: UInt32? = nil) -> [UInt8] {
    func block(_ type: UInt8, _ body: [UInt8]) -> [UInt8] {
        [type] + UInt32(body.count).bigEndianBytes.dropFirst() + body
    }
    func counted(_ count: Int) -> [UInt8] { UInt32(count).bigEndianBytes.reversed() }
    let sound: UInt64 = 44_100 << 44 | 1 << 41 | 15 << 36 | (44_100 * seconds)
    var bytes =
        Array("fLaC".utf8)
        + block(0, [16, 0, 16, 0, 0, 0, 0, 0, 0, 0] + sound.bigEndianBytes + repeatElement(0, count: 16))
    if let pictureType { bytes += block(6, flacPicture(type: pictureType)) }
    return bytes
        + block(0x84, counted(0) + counted(comments.count) + comments.flatMap { counted($0.utf8.count) + $0.utf8 })
}

func flacPicture(type: UInt32) -> [UInt8] {
    let picture = jpeg(taken: "2019:07:01 08:00:00")
    return type.bigEndianBytes + repeatElement(0, count: 24) + UInt32(picture.count).bigEndianBytes + picture
}

/// The header of a 640 by 480 JPEG, with the time at which it was taken in big-endian Exif.
func jpeg(taken: String? = nil) -> [UInt8] {
    var bytes: [UInt8] = [0xFF, 0xD8]
    if let taken {
        var tiff: [UInt8] = [0x4D, 0x4D, 0, 42, 0, 0, 0, 8]
        tiff += [0, 1, 0x87, 0x69, 0, 4, 0, 0, 0, 1, 0, 0, 0, 26, 0, 0, 0, 0]
        tiff += [0, 1, 0x90, 0x03, 0, 2, 0, 0, 0, 20, 0, 0, 0, 44, 0, 0, 0, 0]
        tiff += taken.utf8
        bytes += [0xFF, 0xE1, 0, UInt8(tiff.count + 8)] + Array("Exif\0\0".utf8) + tiff
    }
    return bytes + [0xFF, 0xC0, 0, 8, 8, 0x01, 0xE0, 0x02, 0x80, 3]
}

/// A shared folder with its own state and index.
struct Shelf {
    let folder: TemporaryFolder
    var media: String { folder.path + "/media" }

    init(_ files: [String: [UInt8]]) throws {
        folder = try TemporaryFolder()
        try FileManager.default.createDirectory(atPath: media, withIntermediateDirectories: true)
        for (name, bytes) in files { try write(name, bytes) }
    }

    func write(_ name: String, _ bytes: [UInt8]) throws { try folder.write("media/" + name, bytes) }

    /// Runs `body` beside a running library whose first scan is over.
    func open<Value>(_ body: (Library) async throws -> Value) async throws -> Value {
        let library = try Library(state: Store(path: folder.path + "/state.db"), cacheFolder: folder.path + "/cache")
        try library.share([media])
        return try await running(library.run) {
            try await eventually("the scan ended") { !library.scanStatus.isScanning }
            return try await body(library)
        }
    }
}

extension Library {
    /// The children of the container that these titles lead to.
    func list(_ view: LibraryView, _ titles: String...) async throws -> [LibraryObject] {
        var objects = try await browse(.view(view)).objects
        for title in titles {
            guard let next = objects.first(where: { $0.title == title }) else {
                throw Failure(.notFound, "no \(title)")
            }
            objects = try await browse(next.id).objects
        }
        return objects
    }
}

extension [LibraryObject] {
    var titles: [String] { map(\.title) }
    var containers: [LibraryContainer] {
        compactMap { if case .container(let container) = $0 { container } else { nil } }
    }
    var files: [LibraryFile] { compactMap { if case .file(let file) = $0 { file } else { nil } } }
}
