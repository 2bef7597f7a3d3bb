import HearthBase
import MediaModel
import Testing

@testable import MediaConversion

struct TrackSelectionTests {
    /// Sound: 1 French, 2 English (the default). Subtitles: 1 English forced, 2 English as pictures, 3 English,
    /// 4 French forced, 5 a German file.
    private func selection(
        _ choices: TrackChoices = TrackChoices(), audio: String = "", subtitles: String = "", files: [String?] = ["de"]
    )
        -> TrackSelection
    {
        func stream(_ kind: MediaStream.Kind, _ codec: String, _ language: String, forced: Bool = false) -> MediaStream
        {
            var stream = MediaStream(kind, codec: codec)
            stream.language = language
            stream.isForced = forced
            stream.isDefault = kind == .audio && language == "eng"
            return stream
        }
        let streams = [
            MediaStream(.video, codec: "h264"), stream(.audio, "ac3", "fre"), stream(.audio, "aac", "eng"),
            stream(.subtitle, "subrip", "eng", forced: true), stream(.subtitle, "hdmv_pgs_subtitle", "eng"),
            stream(.subtitle, "ass", "eng"), stream(.subtitle, "subrip", "fra", forced: true),
        ]
        var item = MediaItem(
            MediaRef(.address("/film"), namedBy: .commandLine), track: Track(url: "/film", kind: .video),
            streams: streams)
        item.subtitles = files.map { SubtitleFile(url: "/\($0 ?? "plain").srt", language: $0) }
        item.choices = choices
        var preference = LanguagePreference()
        preference.audio = audio.split(separator: " ").compactMap { Language($0) }
        preference.subtitlesAreOff = subtitles == "off"
        preference.subtitles = subtitles.split(separator: " ").compactMap { Language(known: $0) }
        return TrackSelection(item, preference: preference, profile: .plainTV)
    }

    private func chosen(_ selection: TrackSelection) -> [Int?] {
        [selection.menu.audio, selection.menu.subtitles].map { $0.first(where: \.selected)?.number }
    }

    @Test(
        arguments: [
            (nil, nil, [2, 5]), ("fr", "en", [1, 3]), ("French", "2", [1, 2]), ("1", "off", [1, nil]),
            ("ja", "fra", [2, 4]),
        ] as [(String?, String?, [Int?])])
    func whatWasAskedFor(audio: String?, subtitles: String?, expected: [Int?]) throws {
        #expect(chosen(selection(try TrackChoices(parsingAudio: audio, subtitles: subtitles))) == expected)
    }

    @Test(
        arguments: [("ja fr", "off", [1, 4]), ("en", "off", [2, 1]), ("", "es en", [2, 3]), ("", "es", [2, 1])]
            as [(String, String, [Int?])])
    func whatTheHouseholdPrefers(audio: String, subtitles: String, expected: [Int?]) {
        #expect(chosen(selection(audio: audio, subtitles: subtitles)) == expected)
    }

    @Test(arguments: [(["da", "en"], 6), (["en", nil], 6), (["da", "sv"], 5)] as [([String?], Int)])
    func ofSeveralFilesThePlainOneOrThatInTheLanguageHeard(files: [String?], expected: Int) {
        #expect(chosen(selection(files: files)) == [2, expected])
    }

    @Test func aChoiceThatCannotBeMetListsWhatThereIs() throws {
        let choices = try TrackChoices(parsingAudio: "ja", subtitles: nil)
        let failure = #expect(throws: Failure.self) { try selection().check(choices) }
        #expect(failure?.message == "It has no sound track in Japanese.")
        #expect(failure?.hint == "It has 1 (French, AC-3), 2 (English, AAC).")
    }
}
