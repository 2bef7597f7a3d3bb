import HearthBase
import HearthStore

/// Sorts the tracks that have one album title and one album artist: into the albums that they really are, and within
/// each into songs, of which there may be a file in each of several formats.
enum AlbumEditions {
    struct Track {
        let id: Int
        let folder: String
        /// The same for the folders of one set's discs.
        let cluster: Int
        /// Stands for its MusicBrainz release.
        var release: Int?
        var year: String?
        var disc: Int?
        var number: Int?
        /// Folded.
        let title: String
        let fileExtension: String
        var quality = SoundQuality()
        var isSpoken = false

        fileprivate var position: [Int]? { number.map { [disc ?? 1, $0] } }
        /// Titles that differ only in punctuation, or that ID3v1 cut short, are one.
        fileprivate var song: String { title.prefix(28).filter { $0.isLetter || $0.isNumber }.nonEmpty ?? title }
    }

    struct Edition {
        /// Tells it from the others for as long as its tags and its folder stay.
        let key: String
        /// The folders of a set whose discs have no numbers, in order. Most albums are one list.
        var packs: [[Track]]

        fileprivate var tracks: [Track] { packs.flatMap(\.self) }

        /// For each file that is not the best of its song, the one that is.
        var primes: [Int: Int] {
            var primes: [Int: Int] = [:]
            for pack in packs {
                let songs = Dictionary(grouping: pack.filter { !$0.isSpoken }) { "\($0.position ?? []) \($0.song)" }
                for files in songs.values {
                    guard let best = files.max(by: { ($0.quality, $1.id) < ($1.quality, $0.id) }) else { continue }
                    // Two files of one kind in one folder are two things, however alike their tags.
                    let kinds = Set(files.map { [$0.folder, $0.fileExtension] })
                    guard kinds.count == files.count else { continue }
                    for file in files where file.id != best.id { primes[file.id] = best.id }
                }
            }
            return primes
        }
    }

    /// The oldest comes first.
    ///
    /// - Parameters:
    ///   - title: The album's, folded.
    ///   - owner: Its artist's name, folded.
    static func sort(_ tracks: [Track], title: String, owner: String?) -> [Edition] {
        var editions: [Edition] = []
        for pressing in pressings(of: tracks) {
            // A compilation's tracks may each have their own year, and lie in their artists' folders.
            let isCompilation = owner == AlbumOwner.various.folded
            let possible = editions.indices.filter {
                mayBeOne(editions[$0].tracks, pressing, isCompilation: isCompilation)
            }
            let fitting = possible.lazy.compactMap { place in
                editions[place].packs.firstIndex { !clash($0 + pressing) }.map { (place, $0) }
            }
            if let (place, pack) = fitting.first {
                editions[place].packs[pack] += pressing
            } else if title != owner,
                let place = possible.first(where: { areDiscs(editions[$0].tracks + pressing, of: title) })
            {
                editions[place].packs.append(pressing)
            } else if let first = pressing.first {
                let key = first.release.map { "\($0)" } ?? "\(first.cluster) \(first.year ?? "")"
                editions.append(Edition(key: key, packs: [pressing]))
            }
        }
        return editions
    }

    /// The tracks that surely belong together: those of one folder and release. Oldest first, and then by folder.
    private static func pressings(of tracks: [Track]) -> [[Track]] {
        let ordered = tracks.map { (track: $0, rank: ($0.year ?? "9999", $0.folder.naturalSortKey, $0.id)) }
            .sorted { $0.rank < $1.rank }.map(\.track)
        let places = Dictionary(zip(ordered.map(\.id), 0...)) { $1 }
        let groups = Dictionary(grouping: ordered, by: \.cluster).values.flatMap { folder in
            let usual = folder.lazy.compactMap(\.release).first
            return Dictionary(grouping: folder) { $0.release ?? usual }.values.flatMap { release in
                clash(release) ? Array(Dictionary(grouping: release, by: \.year).values) : [release]
            }
        }
        return groups.sorted { places[$0[0].id, default: 0] < places[$1[0].id, default: 0] }
    }

    /// Whether two songs have one place.
    private static func clash(_ tracks: [Track]) -> Bool {
        var songs: [[Int]: String] = [:]
        return tracks.contains { track in
            guard let position = track.position else { return false }
            return songs.updateValue(track.song, forKey: position).map { $0 != track.song } == true
        }
    }

    private static func mayBeOne(_ some: [Track], _ others: [Track], isCompilation: Bool) -> Bool {
        /// Nil unless both know.
        func share<Value: Hashable>(_ value: (Track) -> Value?) -> Bool? {
            let (first, second) = (Set(some.compactMap(value)), Set(others.compactMap(value)))
            return first.isEmpty || second.isEmpty ? nil : !first.isDisjoint(with: second)
        }
        if let isOneRelease = share(\.release) { return isOneRelease }
        guard share(\.year) == false, share({ $0.disc ?? 1 }) == true else { return true }
        return isCompilation && share(\.position) != true
    }

    /// Whether they lie side by side in a folder that is named for the album, in folders that are not.
    private static func areDiscs(_ tracks: [Track], of title: String) -> Bool {
        let folders = Set(tracks.map(\.folder))
        let above = Set(folders.map(\.parentFolder))
        return above.count == 1 && above.allSatisfy { $0.fileName.folded.contains(title) }
            && !folders.contains { $0.fileName.folded.contains(title) }
    }
}

/// Orders the files of one song: lossless above lossy, then by resolution, then by bit rate.
struct SoundQuality: Comparable {
    /// Bits a second of one channel when decoded. Zero for a lossy format, which has no bits per sample.
    private var resolution = 0
    /// A track of a CD image must be decoded by the hub, and a file of its own need not.
    private var isFile = 0
    private var bitsPerSecond = 0

    init() {}

    init(sampleRate: Int?, bitsPerSample: Int?, bitsPerSecond: Int?, isPart: Bool) {
        resolution = (sampleRate ?? 0) * (bitsPerSample ?? 0)
        isFile = isPart ? 0 : 1
        self.bitsPerSecond = bitsPerSecond ?? 0
    }

    init(_ details: MediaDetails, isPart: Bool) {
        self.init(
            sampleRate: details.sampleRate, bitsPerSample: details.bitsPerSample, bitsPerSecond: details.bitsPerSecond,
            isPart: isPart)
    }

    static func < (first: Self, second: Self) -> Bool {
        (first.resolution, first.isFile, first.bitsPerSecond) < (second.resolution, second.isFile, second.bitsPerSecond)
    }
}
