import HearthBase
import HearthNet
import MediaModel

/// Asks yt-dlp, where it is installed, for the media on a web page.
enum WebPage {
    private static let entryLimit = 50

    private struct Entry: Decodable {
        let url: String
        let ext: String?
        let title: String?
        let uploader: String?
        let thumbnail: String?
        let vcodec: String?
        let duration: Double?
    }

    static func tracks(at page: WebAddress, wantsVideo: Bool) async throws -> [Track] {
        // One file with both picture and sound, since a player takes one address.
        let format = (wantsVideo ? "" : "bestaudio[protocol^=http]/") + "best[protocol^=http]/best/bestaudio"
        let command = [
            "yt-dlp", "--ignore-config", "--no-playlist", "--playlist-end", String(entryLimit), "--format", format,
            "--dump-json", "--", page.description,
        ]
        let printed: [UInt8]
        do {
            printed = try await GuardProxy.guarding(page.description) {
                try await ChildProcess.run(command, environment: $0, timeout: .seconds(90))
            }
        } catch let failure as Failure {
            let hint =
                failure.kind == .unsupported
                ? "Install yt-dlp to play the media on web pages." : "A newer yt-dlp may know the site."
            throw Failure(.unsupported, "\(page) is a web page, and \(failure.message)", hint: hint)
        }
        let tracks = printed.split(separator: 10).compactMap { line -> Track? in
            // An entry with no address of its own is a list or a placeholder.
            guard let entry = try? JSON.decode(Entry.self, from: line), let address = WebAddress(entry.url) else {
                return nil
            }
            var track = LinkResolver.guess(address, title: entry.title)
            if let type = entry.ext.flatMap({ MediaType(path: "media." + $0) }) {
                track.mimeType = type.mimeType
                track.kind = type.kind == .video && entry.vcodec != "none" ? .video : .audio
            }
            if track.kind == .audio { track.mimeType = track.mimeType?.replacing("video/", with: "audio/") }
            if address.path.fileExtension == "m3u8" { track.mimeType = "application/vnd.apple.mpegurl" }
            track.artist = entry.uploader
            track.artwork = entry.thumbnail
            track.duration = entry.duration
            return track
        }
        guard !tracks.isEmpty else {
            throw Failure(.notFound, "yt-dlp found no media on \(page).", hint: "Give the address of the media itself.")
        }
        return tracks
    }
}
