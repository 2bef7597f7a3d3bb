import HearthNet
import MediaLibrary

/// The addresses at which the library's files are served. Each ends in a real extension, which Sonos insists on.
package enum LibraryRoute: Equatable, Sendable {
    case media(Int, extension: String)
    case thumbnail(Int, Thumbnails.Size)
    case subtitles(Int, number: Int)

    package static let prefix = "/library/"

    package init?(path: String) {
        let parts = path.split(separator: "/").map(String.init)
        guard path.hasPrefix(Self.prefix), parts.count >= 3, let id = Int(parts[2].fileStem, radix: 16) else {
            return nil
        }
        switch (parts[1], parts.count) {
        case ("media", 3): self = .media(id, extension: parts[2].fileExtension)
        case ("subtitles", 4):
            guard let number = Int(parts[3].fileStem) else { return nil }
            self = .subtitles(id, number: number)
        case (let name, 3):
            guard let size = Thumbnails.Size(rawValue: name) else { return nil }
            self = .thumbnail(id, size)
        default: return nil
        }
    }

    /// - Parameter origin: Such as `http://192.168.1.2:8721`.
    package func url(at origin: String) -> String {
        switch self {
        case .media(let id, let fileExtension): "\(origin)/library/media/\(String(id, radix: 16)).\(fileExtension)"
        case .thumbnail(let id, let size): "\(origin)/library/\(size.rawValue)/\(String(id, radix: 16)).jpg"
        case .subtitles(let id, let number): "\(origin)/library/subtitles/\(String(id, radix: 16))/\(number).srt"
        }
    }
}
