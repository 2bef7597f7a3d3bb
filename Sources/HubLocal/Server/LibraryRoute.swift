import HearthBase
import HearthNet
import HubCore
import MediaLibrary
import MediaModel

/// The addresses at which the library's files are served. Each ends in a real extension, which some players insist on.
package enum LibraryRoute: Equatable, Sendable {
    case media(Int, extension: String)
    case thumbnail(Int, Thumbnails.Size)
    /// In a form that any TV plays.
    case converted(Int, extension: String)
    /// The labels, such as `.en.forced`, are for players that go by a file's name.
    case subtitles(Int, number: Int, labels: String = "")
    case embeddedSubtitles(Int, stream: Int, labels: String = "")

    package static let prefix = MediaPort.libraryPrefix

    package init?(path: String) {
        let parts = path.split(separator: "/").map(String.init)
        guard path.hasPrefix(Self.prefix), parts.count >= 3, let id = Int(parts[2].fileStem, radix: 16) else {
            return nil
        }
        switch (parts[1], parts.count) {
        case ("media", 3): self = .media(id, extension: parts[2].fileExtension)
        case ("converted", 3): self = .converted(id, extension: parts[2].fileExtension)
        case ("subtitles", 4), ("embedded", 4):
            guard let number = Int(parts[3].prefix { $0 != "." }) else { return nil }
            self = parts[1] == "embedded" ? .embeddedSubtitles(id, stream: number) : .subtitles(id, number: number)
        case (let name, 3):
            guard let size = Thumbnails.Size(rawValue: name) else { return nil }
            self = .thumbnail(id, size)
        default: return nil
        }
    }

    /// - Parameter origin: Such as `http://192.168.1.2:8721`.
    package func url(at origin: String) -> String {
        // Joining allocates once, where interpolation would grow the text again and again.
        func url(_ folder: String, _ id: Int, _ ending: String) -> String {
            [origin, Self.prefix, folder, String(id, radix: 16), ending].joined()
        }
        return switch self {
        case .media(let id, let fileExtension): url("media/", id, "." + fileExtension)
        case .thumbnail(let id, let size): url(size.rawValue + "/", id, ".jpg")
        case .converted(let id, let fileExtension): url("converted/", id, "." + fileExtension)
        case .subtitles(let id, let number, let labels): url("subtitles/", id, "/\(number)\(labels).srt")
        case .embeddedSubtitles(let id, let stream, let labels): url("embedded/", id, "/\(stream)\(labels).srt")
        }
    }
}

extension LibraryFile {
    /// Each of its subtitles, at its address.
    package func subtitleFiles(at origin: String) -> [SubtitleFile] {
        subtitles.enumerated().map { number, entry in
            let route: LibraryRoute =
                switch entry.source {
                case .file: .subtitles(id, number: number, labels: entry.labels.labels)
                case .stream(let stream): .embeddedSubtitles(id, stream: stream, labels: entry.labels.labels)
                }
            return entry.labels.moved(to: route.url(at: origin))
        }
    }

    /// The address of the subtitles that a TV is told to show: the first file beside it.
    package func shownSubtitles(at origin: String) -> String? {
        guard case .file = subtitles.first?.source else { return nil }
        return subtitleFiles(at: origin).first?.url
    }
}

extension Library {
    /// The file that one of this library's own addresses stands for, whichever of the hub's addresses it names.
    package func item(servedAt address: WebAddress) async throws -> PlaylistItem? {
        guard case .media(let id, _) = LibraryRoute(path: address.path), try await !objects([.file(id)]).isEmpty else {
            return nil
        }
        return try await items(in: .file(id)).first
    }
}
