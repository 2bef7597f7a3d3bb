import CTags
import HearthBase
import MediaModel

/// Parses a file in this process. Everything else goes through `TagReaders`, which runs this in a child.
enum MediaParser {
    static func read(path: String) -> Reading {
        guard let type = MediaType(path: path) else {
            return .failure(Failure(.unsupported, "It is not a media file."))
        }
        do {
            let file = try OpenFile(path: path)
            let details =
                switch type.kind {
                case .audio:
                    audio(in: file, type: type, folder: path.parentFolder)
                        ?? (StreamProbe.isNeeded(for: type) ? MediaDetails() : nil)
                case .video: isVideo(try file.read(at: 0, count: 1024)) ? MediaDetails() : nil
                case .photo: try ImageHeader.read(using: file.read)
                }
            return details.map(Reading.success) ?? .failure(.damaged(type))
        } catch {
            return .failure(Failure(error))
        }
    }

    private static func audio(in file: OpenFile, type: MediaType, folder: String) -> MediaDetails? {
        var tags = ctags_audio()
        guard ctags_read(file.descriptor, file.size, type.fileExtension, &tags) else { return nil }
        func text(_ field: UnsafePointer<CChar>?) -> String? {
            field.flatMap { $0.pointee == 0 ? nil : String(cString: $0) }
        }
        func number(_ field: Int32) -> Int? { field > 0 ? Int(field) : nil }
        var details = MediaDetails()
        details.title = text(tags.title)
        details.artist = text(tags.artist)
        details.genre = text(tags.genre)
        details.album = text(tags.album)
        details.albumArtist = text(tags.album_artist)
        details.composer = text(tags.composer)
        details.conductor = text(tags.conductor)
        details.date = text(tags.date).flatMap(MediaDetails.day)
        details.track = number(tags.track)
        details.disc = number(tags.disc)
        details.milliseconds = number(tags.milliseconds)
        details.bitsPerSecond = number(tags.kilobits_per_second).map { $0 * 1000 }
        details.sampleRate = number(tags.sample_rate)
        details.channels = number(tags.channels)
        details.bitsPerSample = number(tags.bits_per_sample)
        details.isCompilation = tags.is_compilation
        details.hasPicture = tags.has_picture
        details.findDisc(folder: folder)
        return details
    }

    /// Whether the file begins as a video does. That is enough to list it; `StreamProbe` learns the rest later.
    private static func isVideo(_ head: [UInt8]) -> Bool {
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

extension Failure {
    static func damaged(_ type: MediaType) -> Failure {
        Failure(.invalid, "It is damaged, or is not the \(type.fileExtension.uppercased()) file that its name says.")
    }
}
