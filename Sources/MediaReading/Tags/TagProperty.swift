/// What a tag can say. This is the one table of every format's names for it.
enum TagProperty: Int, CaseIterable {
    case title, artist, artists, album, albumArtist, albumArtists, composer, conductor, genre
    case titleSort, artistSort, albumSort, albumArtistSort, composerSort
    case date, originalDate, track, disc, compilation, mediaKind, cueSheet
    case recordingID, albumID, releaseGroupID, artistID, albumArtistID

    /// In upper case, best first: ID3v2's frames and MP4's atoms; then as Vorbis comments and APE call it, which is also
    /// how those two name fields of their own; then ASF, RIFF or AIFF, and ffmpeg.
    private var names: [String] {
        switch self {
        case .title: ["TIT2", "©NAM", "TITLE", "INAM", "NAME"]
        case .artist: ["TPE1", "©ART", "ARTIST", "IART", "AUTH", "AUTHOR"]
        case .artists: ["ARTISTS", "WM/ARTISTS"]
        case .album: ["TALB", "©ALB", "ALBUM", "WM/ALBUMTITLE", "IPRD", "ALBUM/TITLE"]
        case .albumArtist:
            ["TPE2", "AART", "ALBUMARTIST", "WM/ALBUMARTIST", "ALBUM ARTIST", "ALBUM_ARTIST", "ALBUM/ARTIST"]
        case .albumArtists: ["ALBUMARTISTS"]
        case .composer: ["TCOM", "©WRT", "COMPOSER", "WM/COMPOSER", "IMUS"]
        case .conductor: ["TPE3", "©CON", "CONDUCTOR", "WM/CONDUCTOR"]
        case .genre: ["TCON", "©GEN", "GENRE", "WM/GENRE", "IGNR"]
        case .titleSort: ["TSOT", "SONM", "TITLESORT", "WM/TITLESORTORDER", "TITLE-SORT", "SORT_NAME"]
        case .artistSort: ["TSOP", "SOAR", "ARTISTSORT", "WM/ARTISTSORTORDER", "ARTIST-SORT", "SORT_ARTIST"]
        case .albumSort: ["TSOA", "SOAL", "ALBUMSORT", "WM/ALBUMSORTORDER", "ALBUM-SORT", "SORT_ALBUM"]
        case .albumArtistSort: ["TSO2", "SOAA", "ALBUMARTISTSORT", "WM/ALBUMARTISTSORTORDER", "SORT_ALBUM_ARTIST"]
        case .composerSort: ["TSOC", "SOCO", "COMPOSERSORT", "WM/COMPOSERSORTORDER", "SORT_COMPOSER"]
        case .date: ["TDRC", "TYER", "©DAY", "TDRL", "DATE", "WM/YEAR", "ICRD", "YEAR", "RELEASEDATE", "DATE_RELEASED"]
        case .originalDate:
            [
                "TDOR", "TORY", "ORIGINALDATE", "WM/ORIGINALRELEASETIME", "ORIGINALYEAR", "WM/ORIGINALRELEASEYEAR",
                "ORIGINAL YEAR",
            ]
        case .track: ["TRCK", "TRKN", "TRACKNUMBER", "WM/TRACKNUMBER", "IPRT", "ITRK", "TRACK"]
        case .disc: ["TPOS", "DISK", "DISCNUMBER", "WM/PARTOFSET", "DISC"]
        case .compilation: ["TCMP", "CPIL", "COMPILATION", "WM/ISCOMPILATION"]
        case .mediaKind: ["STIK", "ITUNESMEDIATYPE", "MEDIA_TYPE"]
        case .cueSheet: ["CUESHEET"]
        case .recordingID: Self.musicBrainz("TRACK") + ["UFID:HTTP://MUSICBRAINZ.ORG"]
        case .albumID: Self.musicBrainz("ALBUM")
        case .releaseGroupID: Self.musicBrainz("RELEASE GROUP")
        case .artistID: Self.musicBrainz("ARTIST")
        case .albumArtistID: Self.musicBrainz("ALBUM ARTIST")
        }
    }

    private static func musicBrainz(_ subject: String) -> [String] {
        ["MUSICBRAINZ_\(subject.filter { $0 != " " })ID", "MUSICBRAINZ \(subject) ID", "MUSICBRAINZ/\(subject) ID"]
    }

    /// For each name, its property and its place among that property's names.
    static let byName: [String: (property: TagProperty, rank: Int)] = Dictionary(
        uniqueKeysWithValues: allCases.flatMap { property in
            property.names.enumerated().map { ($1, (property, $0)) }
        })
}
