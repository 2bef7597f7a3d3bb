import HearthStore

/// Decides whose album a track is on when its tags do not say.
enum AlbumOwner {
    static let various = "Various Artists"

    /// One of the tracks that lie in the same folder (or its disc folders) and have the same album title.
    struct Track {
        let title: String
        var artist: String?
        /// As tagged.
        var albumArtist: String?
        var isCompilation = false
        var disc: Int?
        var number: Int?
    }

    /// The album artist of each track; nil if no track names anybody.
    static func infer(_ tracks: [Track]) -> [String?] {
        // A song that is kept in two formats counts once.
        let songs = Dictionary(grouping: tracks.filter { $0.number != nil }) { [$0.disc ?? 1, $0.number] }
        let hasOneSongEach = songs.values.allSatisfy { Set($0.map { [$0.title, $0.artist] }).count == 1 }
        let tagged = Set(tracks.compactMap(\.albumArtist?.folded))
        // Two first tracks by different people are two albums that happen to share a title.
        let isOneAlbum = hasOneSongEach && tagged.count <= 1
        let common = isOneAlbum ? commonOwner(of: tracks) : nil
        return tracks.map { $0.albumArtist ?? common ?? ($0.isCompilation ? various : $0.artist) }
    }

    private static func commonOwner(of tracks: [Track]) -> String? {
        if let tagged = tracks.lazy.compactMap(\.albumArtist).first { return tagged }
        if tracks.contains(where: \.isCompilation) { return various }
        let artists = tracks.compactMap(\.artist)
        guard let shortest = artists.min(by: { ($0.count, $0) < ($1.count, $1) }) else { return nil }
        // "A" owns an album on which some tracks are by "A feat. B".
        let key = shortest.folded
        let keys = artists.map(\.folded)
        if keys.allSatisfy({ $0 == key || $0.hasPrefix(key + " ") || $0.hasPrefix(key + ",") }) { return shortest }
        let counts = Dictionary(keys.map { ($0, 1) }, uniquingKeysWith: +)
        return zip(artists, keys).first { counts[$1, default: 0] * 4 >= artists.count * 3 }?.0 ?? various
    }
}
