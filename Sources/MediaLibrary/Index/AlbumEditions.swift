import HearthBase
import HearthStore
import MediaReading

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
        var milliseconds: Int?
        var quality = SoundQuality()

        fileprivate var position: [Int]? { number.map { [disc ?? 1, $0] } }

        /// Titles may differ in punctuation, and ID3v1 cuts one short at 30 bytes.
        fileprivate func isSameSong(as other: Track) -> Bool {
            if let milliseconds, let theirs = other.milliseconds, abs(milliseconds - theirs) > mostDrift {
                return false
            }
            let (short, long) = title.utf8.count <= other.title.utf8.count ? (title, other.title) : (other.title, title)
            return (28...30).contains(short.utf8.count) && long.hasPrefix(short)
                || short.lettersAndDigits == long.lettersAndDigits
        }
    }

    /// By how many milliseconds two rips of one song may differ.
    private static let mostDrift = 5_000
    /// More files than this with nearly one title are no song in several formats.
    private static let mostForms = 200

    struct Edition {
        /// Tells it from the others for as long as its tags and its folder stay.
        let key: String
        /// The folders of a set whose discs have no numbers, in order. Most albums are one list.
        var packs: [[Track]]

        var tracks: [Track] { packs.flatMap(\.self) }

        /// For each file that is not the best of its song, the one that is.
        var primes: [Int: Int] {
            let alike = packs.flatMap {
                Dictionary(grouping: $0) { String($0.title.prefix(24)).lettersAndDigits }.values
            }
            let songs = alike.flatMap { files in
                files.count <= mostForms ? [files] : Array(Dictionary(grouping: files, by: \.position).values)
            }.filter { $0.count <= mostForms }.flatMap(Self.songs)
            return Dictionary(songs.flatMap { files in files.dropFirst().map { ($0.id, files[0].id) } }) { $1 }
        }

        /// The files of each song, best first.
        private static func songs(among files: [Track]) -> [[Track]] {
            var songs: [[Track]] = []
            for file in files.sorted(by: { ($1.quality, $0.id) < ($0.quality, $1.id) }) {
                let place = songs.firstIndex { song in
                    song.allSatisfy { other in
                        // Two files of one kind in one folder are two things, however alike their tags.
                        (file.folder != other.folder || file.fileExtension != other.fileExtension)
                            && (file.position == other.position || file.number == nil || other.number == nil)
                            && file.isSameSong(as: other)
                    }
                }
                if let place { songs[place].append(file) } else { songs.append([file]) }
            }
            return songs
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
                editions[place].packs.firstIndex { !clash($0, pressing) }.map { (place, $0) }
            }
            if let (place, pack) = fitting.first {
                editions[place].packs[pack] += pressing
            } else if pressing[0].folder.parentFolder.fileName.folded != owner,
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
                // A best-of has a year for each track, so each year must begin an album of its own.
                let years = Array(Dictionary(grouping: release, by: \.year).values)
                return years.allSatisfy { $0.contains { $0.position == [1, 1] } } ? years : [release]
            }
        }
        return groups.sorted { places[$0[0].id, default: 0] < places[$1[0].id, default: 0] }
    }

    /// Whether they have different songs in one place.
    private static func clash(_ some: [Track], _ others: [Track]) -> Bool {
        let byPosition = Dictionary(grouping: some.filter { $0.number != nil }, by: \.position)
        return others.contains { track in
            byPosition[track.position]?.prefix(mostForms).contains(where: track.isSameSong) == false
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
        let goesOn = some.compactMap(\.number).max().map { $0 + 1 == others.compactMap(\.number).min() } == true
        return goesOn || isCompilation && share(\.position) != true
    }

    /// Whether they lie side by side in a folder that is named for the album.
    private static func areDiscs(_ tracks: [Track], of title: String) -> Bool {
        let above = Set(tracks.map(\.folder.parentFolder))
        return above.count == 1 && above.allSatisfy { isNamed($0, for: title) }
    }

    /// Whether a folder has an album's folded title in its name, or is called by that title's first words.
    static func isNamed(_ folder: String, for title: String) -> Bool {
        let name = folder.fileName.folded
        return name.contains(title) || name.count >= 3 && title.hasPrefix(name)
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
