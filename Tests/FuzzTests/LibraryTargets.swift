import HearthBase
import MediaModel
import TestSupport

@testable import MediaLibrary
@testable import MediaReading

/// What people keep beside their music and films.
extension FuzzTarget {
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
