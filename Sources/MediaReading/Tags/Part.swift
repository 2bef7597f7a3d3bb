import HearthBase
import MediaModel

/// A track of a CD image, or a chapter of a book.
package struct Part: Equatable, Sendable {
    /// More than any book has.
    package static let most = 2_000

    package var number: Int
    /// In seconds from the file's start. It lasts until the next one begins.
    package var start: Double
    package var title: String?
    package var artist: String?
    package var composer: String?
}

extension MediaDetails {
    /// DSD is decoded to this rate, since hardly any player takes its own.
    private static let rateForDSD = 88_200

    /// Each part as a track of its own. Empty unless the file holds at least two.
    ///
    /// - Parameter stem: The file's name, which stands for an album that has no title.
    package func tracks(ofFileNamed stem: String) -> [(number: Int, excerpt: Excerpt, details: MediaDetails)] {
        guard parts.count > 1, let ownRate = sampleRate, let duration else { return [] }
        let rate = ownRate > 192_000 ? Self.rateForDSD : ownRate
        func frame(at seconds: Double) -> Int { Int(clamping: seconds * Double(rate)) }
        let end = frames.flatMap { rate == ownRate ? $0 : nil } ?? frame(at: duration)
        var inside: [Part] = []
        for part in parts where (0..<duration).contains(part.start) && frame(at: part.start) < end {
            let follows = inside.last.map { part.number > $0.number && frame(at: part.start) > frame(at: $0.start) }
            if follows != false { inside.append(part) }
        }
        let bounds = inside.map { frame(at: $0.start) } + [end]
        let excerpts = zip(bounds, bounds.dropFirst()).compactMap { first, next in
            Excerpt(
                firstFrame: first, frames: next - first, sampleRate: rate, channels: channels ?? 2,
                bitsPerSample: (bitsPerSample ?? 16) > 16 || rate != ownRate ? 24 : 16)
        }
        guard excerpts.count == inside.count, inside.count > 1 else { return [] }
        return zip(inside, excerpts).map { ($0.number, $1, details(of: $0, $1, inFileNamed: stem)) }
    }

    private func details(of part: Part, _ excerpt: Excerpt, inFileNamed stem: String) -> MediaDetails {
        var track = self
        track.parts = []
        track.album = album ?? title ?? stem
        if albumArtist == nil, let artist {
            track.albumArtist = artist
            track.members[CreditRole.albumArtist.rawValue] = members[CreditRole.artist.rawValue]
        }
        track.title = part.title ?? "\(isSpoken ? "Chapter" : "Track") \(part.number)"
        track.titleSort = nil
        track.musicBrainz["recording"] = nil
        track.credit(part.artist.map { [$0] } ?? [], as: .artist)
        track.credit(part.composer.map { [$0] } ?? [], as: .composer)
        track.track = part.number
        if let label = DiscLabel(folder: stem), (disc ?? 1) == 1 { track.disc = label.number }
        track.milliseconds = Int(clamping: excerpt.duration * 1000)
        track.frames = excerpt.frames
        track.sampleRate = excerpt.sampleRate
        track.channels = excerpt.channels
        track.bitsPerSample = excerpt.bitsPerSample
        track.bitsPerSecond = excerpt.sampleRate * excerpt.frameSize * 8
        return track
    }
}
