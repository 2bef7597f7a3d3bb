/// What a tag can say. This is the one table of every format's names for it.
enum TagProperty: Int, CaseIterable {
    case title, artist, artists, album, albumArtist, albumArtists, composer, conductor, genre
    case titleSort, artistSort, albumSort, albumArtistSort, composerSort
    case date, originalDate, track, disc, compilation, mediaKind, cueSheet
    case recordingID, albumID, releaseGroupID, artistID, albumArtistID

    /// In upper case, best first: as Vorbis comments and APE call it, then ID3v2, MP4, ASF, RIFF or AIFF, and ffmpeg.
    private var names: [String] {
        switch self {
        case .title: ["TITLE", "TIT2", "©NAM", "INAM", "NAME"]
        case .artist: ["ARTIST", "TPE1", "©ART", "IART", "AUTH", "AUTHOR"]
        case .artists: ["ARTISTS", "WM/ARTISTS"]
        case .album: ["ALBUM", "TALB", "©ALB", "WM/ALBUMTITLE", "IPRD", "ALBUM/TITLE"]
        case .albumArtist:
            ["ALBUMARTIST", "TPE2", "AART", "WM/ALBUMARTIST", "ALBUM ARTIST", "ALBUM_ARTIST", "ALBUM/ARTIST"]
        case .albumArtists: ["ALBUMARTISTS"]
        case .composer: ["COMPOSER", "TCOM", "©WRT", "WM/COMPOSER", "IMUS"]
        case .conductor: ["CONDUCTOR", "TPE3", "©CON", "WM/CONDUCTOR"]
        case .genre: ["GENRE", "TCON", "©GEN", "WM/GENRE", "IGNR"]
        case .titleSort: ["TITLESORT", "TSOT", "SONM", "WM/TITLESORTORDER", "TITLE-SORT", "SORT_NAME"]
        case .artistSort: ["ARTISTSORT", "TSOP", "SOAR", "WM/ARTISTSORTORDER", "ARTIST-SORT", "SORT_ARTIST"]
        case .albumSort: ["ALBUMSORT", "TSOA", "SOAL", "WM/ALBUMSORTORDER", "ALBUM-SORT", "SORT_ALBUM"]
        case .albumArtistSort: ["ALBUMARTISTSORT", "TSO2", "SOAA", "WM/ALBUMARTISTSORTORDER", "SORT_ALBUM_ARTIST"]
        case .composerSort: ["COMPOSERSORT", "TSOC", "SOCO", "WM/COMPOSERSORTORDER", "SORT_COMPOSER"]
        case .date: ["DATE", "TDRC", "TYER", "©DAY", "WM/YEAR", "ICRD", "YEAR", "TDRL", "RELEASEDATE", "DATE_RELEASED"]
        case .originalDate:
            [
                "ORIGINALDATE", "TDOR", "TORY", "WM/ORIGINALRELEASETIME", "ORIGINALYEAR", "WM/ORIGINALRELEASEYEAR",
                "ORIGINAL YEAR",
            ]
        case .track: ["TRACKNUMBER", "TRCK", "TRKN", "WM/TRACKNUMBER", "IPRT", "ITRK", "TRACK"]
        case .disc: ["DISCNUMBER", "TPOS", "DISK", "WM/PARTOFSET", "DISC"]
        case .compilation: ["COMPILATION", "TCMP", "CPIL", "WM/ISCOMPILATION"]
        case .mediaKind: ["ITUNESMEDIATYPE", "STIK", "MEDIA_TYPE"]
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
