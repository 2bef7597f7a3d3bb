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

    package struct Omission: Codable, Equatable, Sendable {
        /// A sentence.
        package let reason: String
        package let count: Int

        package init(reason: String, count: Int) {
            self.reason = reason
            self.count = count
        }
    }

    package let tracks: Int
    package let videos: Int
    package let photos: Int
    package let audiobooks: Int
    /// The files and folders that could not be read.
    package let skipped: Int
    /// The first thousand of those skipped.
    package let problems: [Problem]
    /// All that is not listed, by reason: what was skipped, what is not media, and the systems' own litter.
    package let leftOut: [Omission]

    package init(
        tracks: Int, videos: Int, photos: Int, audiobooks: Int, skipped: Int, problems: [Problem], leftOut: [Omission]
    ) {
        self.tracks = tracks
        self.videos = videos
        self.photos = photos
        self.skipped = skipped
        self.problems = problems
        self.audiobooks = audiobooks
        self.leftOut = leftOut
    }

    /// Such as "The library has 12 tracks, 1 video and 0 photos."
    package var summary: String {
        func count(_ number: Int, _ noun: String) -> String { "\(number) \(noun)\(number == 1 ? "" : "s")" }
        let rest = skipped == 0 ? "" : "; \(skipped) skipped"
        let books = audiobooks == 0 ? "" : count(audiobooks, "audiobook") + ", "
        return
            "The library has \(count(tracks, "track")), \(books)\(count(videos, "video")) and \(count(photos, "photo"))\(rest)."
    }
}
