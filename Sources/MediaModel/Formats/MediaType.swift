import HearthBase

/// A kind of file that can be played or shown, known by its name's extension.
package struct MediaType: Hashable, Sendable {
    package enum Kind: String, Codable, CaseIterable, Sendable { case audio, video, photo }

    package let kind: Kind
    package let mimeType: String
    /// In lower case, without the dot.
    package let fileExtension: String

    package static let all = types(.audio, sound) + types(.video, video) + types(.photo, pictures)

    /// MIME types, each with its extensions.
    private static let sound: KeyValuePairs = [
        "audio/mpeg": "mp3", "audio/x-flac": "flac", "audio/mp4": "m4a m4b m4r", "audio/aac": "aac adts",
        "audio/ogg": "ogg oga opus spx", "audio/x-wav": "wav wave bwf", "audio/x-aiff": "aiff aif aifc",
        "audio/x-ms-wma": "wma", "audio/x-wavpack": "wv", "audio/x-ape": "ape", "audio/x-musepack": "mpc mpp mp+",
        "audio/x-matroska": "mka", "audio/webm": "weba", "audio/ac3": "ac3", "audio/eac3": "eac3 ec3",
        "audio/vnd.dts": "dts dtshd", "audio/x-truehd": "thd mlp", "audio/x-dsf": "dsf", "audio/x-dff": "dff dsdiff",
        "audio/x-mp2": "mp2 mp1 mpa m2a mpga", "audio/x-tta": "tta", "audio/x-tak": "tak", "audio/x-shorten": "shn",
        "audio/x-caf": "caf", "audio/x-w64": "w64", "audio/x-rf64": "rf64", "audio/basic": "au snd",
        "audio/amr": "amr awb", "audio/3gpp": "3ga", "audio/x-pn-realaudio": "ra", "audio/x-oma": "oma aa3",
        "audio/x-voc": "voc", "audio/x-sox": "sox", "audio/x-mod": "xm it s3m",
    ]
    private static let video: KeyValuePairs = [
        "video/mp4": "mp4 m4v f4v", "video/quicktime": "mov qt", "video/x-matroska": "mkv mk3d", "video/webm": "webm",
        "video/x-msvideo": "avi divx", "video/mp2t": "ts m2ts mts m2t tp trp tod",
        "video/mpeg": "mpg mpeg vob mpe m1v m2v m2p vro mod", "video/x-ms-wmv": "wmv",
        "video/x-ms-asf": "asf dvr-ms", "video/x-flv": "flv", "video/3gpp": "3gp 3gpp", "video/3gpp2": "3g2",
        "video/ogg": "ogv ogm ogx", "video/vnd.rn-realvideo": "rm rmvb", "video/x-ms-wtv": "wtv", "video/x-mxf": "mxf",
        "video/x-dv": "dv", "video/x-nut": "nut", "video/x-ivf": "ivf", "video/x-yuv4mpeg": "y4m",
        "video/h264": "h264 264", "video/h265": "h265 265 hevc",
    ]
    private static let pictures: KeyValuePairs = [
        "image/jpeg": "jpg jpeg jpe jfif", "image/png": "png", "image/webp": "webp", "image/heic": "heic heif hif",
        "image/avif": "avif", "image/gif": "gif", "image/tiff": "tiff tif", "image/bmp": "bmp",
    ]

    private static func types(_ kind: Kind, _ table: KeyValuePairs<String, String>) -> [MediaType] {
        table.flatMap { mimeType, extensions in
            extensions.split(separator: " ").map {
                MediaType(kind: kind, mimeType: mimeType, fileExtension: String($0))
            }
        }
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
