import FoundationEssentials

/// A link to one YouTube video, which a Roku opens in its own app.
package struct YouTubeLink: Equatable, Sendable {
    package static let appID = "837"

    package let videoID: String

    package init?(_ text: String) {
        guard let link = URLComponents(string: text), let host = link.host?.lowercased(),
            ["http", "https"].contains(link.scheme?.lowercased())
        else { return nil }
        let path = link.path.split(separator: "/").map(String.init)
        let id: String?
        if host == "youtu.be" {
            id = path.first
        } else if !["youtube.com", "youtube-nocookie.com"].contains(where: { host == $0 || host.hasSuffix("." + $0) }) {
            id = nil
        } else if path == ["watch"] {
            id = link.queryItems?.first { $0.name == "v" }?.value
        } else {
            id = path.count == 2 && ["shorts", "live", "embed", "v"].contains(path[0]) ? path[1] : nil
        }
        guard let id, id != "videoseries" else { return nil }
        let isBase64URL = id.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "-" || $0 == "_") }
        guard id.count == 11, isBase64URL else { return nil }
        videoID = id
    }
}
