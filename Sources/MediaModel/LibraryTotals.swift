/// What the library holds, and what it had to leave out.
package struct LibraryTotals: Codable, Equatable, Sendable {
    package struct Problem: Codable, Equatable, Sendable {
        package let path: String
        package let reason: String

        package init(path: String, reason: String) {
            self.path = path
            self.reason = reason
        }
    }

    package let tracks: Int
    package let videos: Int
    package let photos: Int
    package let skipped: Int
    /// The first thousand of those skipped.
    package let problems: [Problem]

    package init(tracks: Int, videos: Int, photos: Int, skipped: Int, problems: [Problem]) {
        self.tracks = tracks
        self.videos = videos
        self.photos = photos
        self.skipped = skipped
        self.problems = problems
    }

    /// Such as "The library has 12 tracks, 1 video and 0 photos."
    package var summary: String {
        func count(_ number: Int, _ noun: String) -> String { "\(number) \(noun)\(number == 1 ? "" : "s")" }
        let rest = skipped == 0 ? "" : "; \(skipped) skipped"
        return
            "The library has \(count(tracks, "track")), \(count(videos, "video")) and \(count(photos, "photo"))\(rest)."
    }
}
