import CTags
import Glibc
import HearthBase
import MediaModel
import TestSupport

@testable import MediaLibrary
@testable import MediaReading

/// What people keep in and beside their music and films.
extension FuzzTarget {
    /// ID3 and FLAC's blocks, which the project reads itself.
    static let tags = FuzzTarget(
        "tags",
        seeds: [
            "494433 0300 00 0000005b 54495432 00000007 0000 01 fffe 4100 4200 54585858 00000004 0000 00 6100 62 55464944 00000003 0000 6100 62 41504943 00000025 0000 00 6900 03 00 ffd8ffe0 00000000 00000000 00000000 00000000 00000000 00000000 00000000 fffb9000",
            "664c6143 00000022 1000 1000 000000 000000 0ac442f0 0006baa8 00000000 00000000 00000000 00000000 06000024 00000003 00000000 00000000 00000000 00000000 00000000 00000000 00000004 ffd8ffe0 84000013 00000000 01000000 07000000 5449544c453d41",
        ].map { [UInt8](hex: $0) }
    ) { bytes in
        guard let file = tmpfile() else { return }
        defer { fclose(file) }
        precondition(pwrite(fileno(file), bytes, bytes.count, 0) == bytes.count)
        let found = ctags_read(fileno(file), bytes.count, "mp3", TagEncodings.usual)
        var sheet = TagSheet()
        var details = MediaDetails()
        UnsafeRawBufferPointer(start: found.properties, count: found.properties_size).withMemoryRebound(to: UInt8.self)
        { sheet.add(list: $0) }
        sheet.describe(&details, in: MusicFolder("/"))
    }

    static let cueSheets = FuzzTarget(
        "cue-sheets",
        texts:
            "REM DATE 1999\r\nTITLE \"A\"\r\nFILE \"a.wav\" WAVE\r\n TRACK 01 AUDIO\r\n INDEX 01 00:00:32\r\n TRACK 02 AUDIO\r\n PERFORMER B\r\n INDEX 01 00:03:74\r\n",
        String(repeating: "\0", count: 404) + "\u{1}" + String(repeating: "\0", count: 26)
            + "\u{1}\0\0\0\0\0\0\0\0\u{1}\0\0\0"
    ) { bytes, _ in
        var details = MediaDetails()
        details.sampleRate = 44_100
        details.milliseconds = 600_000
        for parts in [CueSheet.parts(ofFLACBlock: bytes, sampleRate: 44_100)]
            + ((try? CueSheet(bytes))?.files.map(\.parts) ?? [])
        {
            details.parts = parts
            let excerpts = details.tracks(ofFileNamed: "a").map(\.excerpt)
            precondition(
                zip(excerpts, excerpts.dropFirst()).allSatisfy { $0.firstFrame + $0.frames == $1.firstFrame },
                "there is a gap")
        }
    }

    static let namesAndNotes = FuzzTarget(
        "names-and-notes", texts: "Show.2005.S01E02-E03.Title.720p", "Film (1999) - 1x02", "Season 1", "CD1 - Live",
        "B2", "1-0-44100-2-16",
        "<?xml version='1.0'?><episodedetails><title>A &amp; B</title><season>1</season><aired>1999-05-17</aired></episodedetails>"
    ) { bytes, text in
        let name = String(decoding: bytes.prefix(255), as: UTF8.self)
        _ = (
            VideoName(name, isInSeason: true), VideoName.season(ofFolder: name), DiscLabel(folder: name),
            name.fileAndPart
        )
        _ = (TrackPosition(text)?.disc(taggedAs: 99_999), MediaDetails.day(from: text), Excerpt(text)?.size)
        _ = try NFO(bytes)
    }
}
