import HearthBase
import MediaModel

/// A file to be read, and how.
package struct ReadingRequest: Equatable, Sendable {
    let path: String
    /// The extension of the type that it is taken for.
    let form: String
    /// That of its old ID3 tags.
    let encoding: String

    package init(path: String, form: String, encoding: String = TagEncodings.usual) {
        self.path = path
        self.form = form
        self.encoding = encoding
    }
}

extension ReadingRequest {
    package init(_ path: String, encodings: TagEncodings = TagEncodings()) {
        self.init(path: path, form: path.fileExtension, encoding: encodings.encoding(of: path))
    }
}

/// Parses a file in this process. Everything else goes through `TagReaders`, which runs this in a child.
package struct MediaParser {
    private static let markBytes = 1024

    /// That of the last file, which the next one nearly always shares.
    private var folder = MusicFolder("/")

    package mutating func read(_ request: ReadingRequest) -> Reading {
        if case let path = request.path.parentFolder, path != folder.path { folder = MusicFolder(path) }
        guard let type = MediaType(extension: request.form) else {
            return .failure(Failure(.unsupported, "It is not a media file."))
        }
        do {
            let file = try OpenFile(path: request.path)
            guard file.size > 0 else { return .failure(Failure(.invalid, "It is empty.")) }
            let details =
                switch type.kind {
                case .audio: try AudioFile(file, request, in: folder).details()
                case .video: try Self.isVideo(file) ? MediaDetails() : nil
                case .photo: try ImageHeader.read(using: file.read)
                }
            return details.map(Reading.success) ?? .failure(.damaged(type))
        } catch {
            return .failure(Failure(error))
        }
    }

    package static func beginsAsVideo(_ path: String) async throws -> Bool {
        try await Disk.holding(path).run { try hasMark(OpenFile(path: path).read(at: 0, count: markBytes)) }
    }

    /// Beginning as a video does is enough to be listed; `StreamProbe` learns the rest later.
    private static func isVideo(_ file: OpenFile) throws -> Bool {
        try hasMark(file.read(at: 0, count: markBytes)) || OpenMedia.opening(file)?.info.streams.isEmpty == false
    }

    private static func hasMark(_ head: [UInt8]) -> Bool {
        let marks: [[UInt8]] = [
            [0x1A, 0x45, 0xDF, 0xA3], [0, 0, 1], Array("RIFF".utf8), [0x30, 0x26, 0xB2, 0x75], Array("FLV".utf8),
            Array("OggS".utf8),
        ]
        let atoms = ["ftyp", "moov", "mdat", "wide", "free", "skip"]
        return marks.contains { head.starts(with: $0) } || atoms.contains { head.dropFirst(4).starts(with: $0.utf8) }
            || [188, 192].contains { packet in
                head.count >= 3 * packet
                    && (0..<packet).contains { start in (0..<3).allSatisfy { head[start + $0 * packet] == 0x47 } }
            }
    }
}

extension OpenMedia {
    /// Nil if ffmpeg makes no sense of the file.
    static func opening(_ file: OpenFile) throws(Failure) -> OpenMedia? {
        let input = MediaInput.file(file)
        defer { withExtendedLifetime(file) {} }
        do { return try OpenMedia(input.location, options: input.options) } catch {
            guard error.kind == .unsupported else { return nil }
            throw Failure(.unsupported, "It cannot be read without ffmpeg, which is not installed.")
        }
    }
}

extension Failure {
    package static func damaged(_ type: MediaType) -> Failure {
        Failure(.invalid, "It is damaged, or is not the \(type.fileExtension.uppercased()) file that its name says.")
    }
}
