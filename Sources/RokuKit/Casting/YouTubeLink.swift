/// A link to one YouTube video, which a Roku opens in its own app.
package struct YouTubeLink: Equatable, Sendable {
    package static let appID = "837"

    package let videoID: String

    package init?(_ text: String) {
        guard let link = WebLink(text) else { return nil }
        let path = link.path
        let id: String?
        if link.host == "youtu.be" {
            id = path.first
        } else if !link.isWithin(["youtube.com", "youtube-nocookie.com"]) {
            id = nil
        } else if path == ["watch"] {
            id = link.parameter("v")
        } else {
            id = path.count == 2 && ["shorts", "live", "embed", "v"].contains(path[0]) ? path[1] : nil
        }
        guard let id, id != "videoseries" else { return nil }
        let isBase64URL = id.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "-" || $0 == "_") }
        guard id.count == 11, isBase64URL else { return nil }
        videoID = id
    }
}
