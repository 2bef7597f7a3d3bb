import HearthBase

/// A kind of file that can be played or shown, known by its name's extension.
package struct MediaType: Hashable, Sendable {
    package enum Kind: String, Codable, CaseIterable, Sendable { case audio, video, photo }

    package let kind: Kind
    package let mimeType: String
    /// In lower case, without the dot.
    package let fileExtension: String

    package static let all: [MediaType] = [
        (Kind.audio, "audio/mpeg", "mp3"), (.audio, "audio/x-flac", "flac"), (.audio, "audio/mp4", "m4a m4b"),
        (.audio, "audio/aac", "aac"), (.audio, "audio/ogg", "ogg oga opus"), (.audio, "audio/x-wav", "wav"),
        (.audio, "audio/x-aiff", "aiff aif aifc"), (.audio, "audio/x-ms-wma", "wma"),
        (.audio, "audio/x-wavpack", "wv"), (.audio, "audio/x-ape", "ape"), (.audio, "audio/x-musepack", "mpc"),
        (.audio, "audio/x-matroska", "mka"), (.audio, "audio/ac3", "ac3"), (.audio, "audio/x-dsf", "dsf"),
        (.video, "video/mp4", "mp4 m4v"), (.video, "video/quicktime", "mov"), (.video, "video/x-matroska", "mkv"),
        (.video, "video/webm", "webm"), (.video, "video/x-msvideo", "avi"), (.video, "video/mp2t", "ts m2ts mts"),
        (.video, "video/mpeg", "mpg mpeg vob"), (.video, "video/x-ms-wmv", "wmv"), (.video, "video/x-flv", "flv"),
        (.video, "video/3gpp", "3gp"), (.video, "video/ogg", "ogv"),
        (.photo, "image/jpeg", "jpg jpeg"), (.photo, "image/png", "png"), (.photo, "image/webp", "webp"),
        (.photo, "image/heic", "heic heif"), (.photo, "image/avif", "avif"), (.photo, "image/gif", "gif"),
        (.photo, "image/tiff", "tiff tif"), (.photo, "image/bmp", "bmp"),
    ].flatMap { kind, mimeType, extensions in
        extensions.split(separator: " ").map { MediaType(kind: kind, mimeType: mimeType, fileExtension: String($0)) }
    }

    private static let byExtension = Dictionary(uniqueKeysWithValues: all.map { ($0.fileExtension, $0) })
}

extension MediaType {
    /// Nil for a file that is not media.
    package init?(path: String) { self.init(extension: path.fileExtension) }

    package init?(extension: String) {
        guard let known = Self.byExtension[`extension`] else { return nil }
        self = known
    }
}
