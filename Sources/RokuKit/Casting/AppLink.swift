/// A link to a film or a series that a Roku opens in the service's own app.
package struct AppLink: Equatable, Sendable {
    package let appID: String
    package let appName: String
    package let contentID: String
    package let mediaType: String

    private struct Service {
        let name: String
        let appID: String
        let hosts: [String]
        /// Reads the content's id and type from the parts of the path.
        let content: @Sendable ([String]) -> (id: String?, type: String)
    }

    private static let services = [
        Service(name: "Netflix", appID: "12", hosts: ["netflix.com"]) {
            ($0.after("watch") ?? $0.after("title"), "movie")
        },
        Service(name: "Prime Video", appID: "13", hosts: ["amazon.com", "primevideo.com"]) { path in
            (path.last { !$0.hasPrefix("ref") }, "movie")
        },
        Service(name: "Disney+", appID: "291097", hosts: ["disneyplus.com"]) { path in
            (path.last.map { String($0.trimmingPrefix("entity-")) }, path.contains("series") ? "series" : "movie")
        },
        Service(name: "Max", appID: "61322", hosts: ["max.com", "hbomax.com"]) { ($0.after("watch"), "movie") },
        Service(name: "Hulu", appID: "2285", hosts: ["hulu.com"]) {
            ($0.last, $0.contains("watch") ? "episode" : "movie")
        },
        Service(name: "Paramount+", appID: "31440", hosts: ["paramountplus.com"]) { ($0.last, "movie") },
        Service(name: "Sling", appID: "46041", hosts: ["watch.sling.com"]) { ($0.last, "movie") },
        Service(name: "Roku Channel", appID: "151908", hosts: ["therokuchannel.roku.com"]) { ($0.last, "movie") },
        Service(name: "Peacock", appID: "593099", hosts: ["peacocktv.com"]) {
            ($0.last, $0.contains("movies") ? "movie" : "episode")
        },
        Service(name: "Tubi", appID: "41468", hosts: ["tubitv.com"]) {
            ($0.after("movies") ?? $0.after("tv-shows"), $0.contains("movies") ? "movie" : "episode")
        },
    ]

    package init?(_ text: String) {
        if let video = YouTubeLink(text) {
            appID = YouTubeLink.appID
            appName = "YouTube"
            contentID = video.videoID
            mediaType = "shortFormVideo"
            return
        }
        guard let link = WebLink(text), let service = Self.services.first(where: { link.isWithin($0.hosts) }) else {
            return nil
        }
        let content = service.content(link.path)
        guard let id = content.id, id.utf8.count < 255 else { return nil }
        appID = service.appID
        appName = service.name
        contentID = id
        mediaType = content.type
    }

    package var request: ECPRequest {
        .launch(app: appID, parameters: ["contentId": contentID, "mediaType": mediaType])
    }
}

extension [String] {
    fileprivate func after(_ part: String) -> String? { drop { $0 != part }.dropFirst().first }
}
