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
        let httpHeaders: [String: String]?

        private enum CodingKeys: String, CodingKey {
            case url, ext, title, uploader, thumbnail, vcodec, duration
            case httpHeaders = "http_headers"
        }
    }

    /// What a page names is held to the rights of whoever named the page.
    static func items(at page: WebAddress, namedBy namer: Provenance, wantsVideo: Bool) async throws -> [MediaItem] {
        // One file with both picture and sound, since a player takes one address.
        let isFile = "[protocol^=http][protocol!*=dash]"
        let format = (wantsVideo ? "" : "bestaudio\(isFile)/") + "best\(isFile)/best[protocol!*=dash]/best/bestaudio"
        let command = [
            "yt-dlp", "--ignore-config", "--no-playlist", "--playlist-end", String(entryLimit), "--format", format,
            "--dump-json", "--", page.description,
        ]
        let printed: [UInt8]
        do {
            printed = try await GuardProxy.guarding(page.description) {
                try await ChildProcess.run(command, confinedTo: $0, timeout: .seconds(90))
            }
        } catch let failure as Failure {
            let hint =
                failure.kind == .unsupported
                ? "Install yt-dlp to play the media on web pages." : "A newer yt-dlp may know the site."
            throw Failure(.unsupported, "\(page) is a web page, and \(failure.message)", hint: hint)
        }
        var items = try printed.split(separator: 10).compactMap { line -> MediaItem? in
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
            if address.path.fileExtension == "m3u8" { track.mimeType = MIMEType.hls }
            if address.path.fileExtension == "mpd" { track.mimeType = MIMEType.dash }
            track.artist = entry.uploader
            track.artwork = entry.thumbnail.flatMap { WebAddress($0) }.flatMap {
                namer.mayName($0) ? $0.description : nil
            }
            track.duration = entry.duration.flatMap(MediaInfo.plausible)
            _ = try namer.checked(track.url)
            var item = MediaItem(MediaRef(.address(track.url), namedBy: namer), track: track)
            item.form.headers = entry.httpHeaders ?? [:]
            return item
        }
        guard let first = items.first else {
            throw Failure(.notFound, "yt-dlp found no media on \(page).", hint: "Give the address of the media itself.")
        }
        // yt-dlp prints headers for every site, and few demand them. Without, the player can fetch for itself.
        let plain = await attempt("Fetching \(first.form.url)") {
            try await HTTPCall.media(first.form.url).stream().head
        }
        if plain?.isSuccess == true {
            for place in items.indices { items[place].form.headers = [:] }
        }
        return items
    }
}
