import HearthBase
import MediaModel

/// Which picture, sound and subtitles of some media are played.
package struct TrackSelection: Equatable, Sendable {
    package enum Subtitles: Equatable, Sendable {
        case stream(MediaStream)
        case file(SubtitleFile)
    }

    package let video: MediaStream?
    package let audio: MediaStream?
    package private(set) var subtitles: Subtitles?
    /// Whether subtitles were turned off, as opposed to none being called for.
    let areSubtitlesOff: Bool
    let allAudio: [MediaStream]
    /// Those inside the media, and then the files.
    let allSubtitles: [Subtitles]

    /// A choice that the media cannot meet counts as none, since it may have been made for a whole folder.
    package init(_ item: MediaItem, preference: LanguagePreference, profile: PlayerProfile) {
        let streams = item.info.streams.filter { $0.codec != nil }
        let video = Self.bestVideo(among: streams.filter { $0.kind == .video }, in: item.info, for: profile)
        func goesWithVideo(_ stream: MediaStream) -> Bool {
            guard let programs = video?.programs, !programs.isEmpty, !stream.programs.isEmpty else { return true }
            return !Set(programs).isDisjoint(with: stream.programs)
        }
        self.video = video
        allAudio = streams.filter { $0.kind == .audio && goesWithVideo($0) }
        let inside = streams.filter { ($0.isText || $0.isPictureSubtitles) && goesWithVideo($0) }
        allSubtitles = inside.map(Subtitles.stream) + item.subtitles.map(Subtitles.file)
        let wishes = [item.choices.audio].compactMap(\.self) + preference.audio.map(TrackChoice.language)
        audio =
            wishes.lazy.compactMap { [allAudio] in Self.audio($0, among: allAudio) }.first
            ?? allAudio.first(where: \.isDefault) ?? allAudio.first
        areSubtitlesOff = item.choices.subtitles == .off || item.choices.subtitles == nil && preference.subtitlesAreOff
        guard item.choices.subtitles != .off else { return }
        subtitles = item.choices.subtitles.flatMap(subtitles(matching:)) ?? unaskedSubtitles(by: preference)
    }

    /// Throws unless the media has what was chosen.
    package func check(_ choices: TrackChoices) throws(Failure) {
        func refusal(_ choice: TrackChoice, _ what: String, _ entries: [TrackMenu.Entry]) -> Failure {
            let wanted =
                if case .language(let language) = choice { "in \(language.name)" } else { "numbered \(choice)" }
            let offered = entries.map { "\($0.number) (\($0.label))" }.joined(separator: ", ").nonEmpty
            return Failure(.notFound, "It has no \(what) \(wanted).", hint: offered.map { "It has \($0)." })
        }
        if let choice = choices.audio, Self.audio(choice, among: allAudio) == nil {
            throw refusal(choice, "sound track", menu.audio)
        }
        if let choice = choices.subtitles, choice != .off, subtitles(matching: choice) == nil {
            throw refusal(choice, "subtitles", menu.subtitles)
        }
    }

    package var menu: TrackMenu {
        func label(_ parts: String?...) -> String { parts.compactMap { $0?.printable }.joined(separator: ", ") }
        let sound = allAudio.enumerated().map { place, stream in
            let layout = stream.channels.map { [1: " mono", 2: " stereo", 6: " 5.1", 8: " 7.1"][$0] ?? "" } ?? ""
            return TrackMenu.Entry(
                number: place + 1, label: label(stream.spoken?.name, stream.title, stream.codecName + layout),
                language: stream.spoken?.code, forced: false, selected: stream == audio)
        }
        let text = allSubtitles.enumerated().map { place, entry in
            let forced = entry.isForced ? "forced" : nil
            return TrackMenu.Entry(
                number: place + 1,
                label: label(entry.language?.name, entry.stream?.title, forced, entry.stream?.codecName ?? "file"),
                language: entry.language?.code, forced: entry.isForced, selected: entry == subtitles)
        }
        return TrackMenu(audio: sound, subtitles: text)
    }

    /// Of a list's variants, the largest that the player decodes, or else the one that is least work to convert.
    private static func bestVideo(among videos: [MediaStream], in info: MediaInfo, for profile: PlayerProfile)
        -> MediaStream?
    {
        guard info.isAdaptiveList else { return videos.first(where: \.isDefault) ?? videos.first }
        func area(_ stream: MediaStream) -> Double { Double(stream.width ?? 0) * Double(stream.height ?? 0) }
        let bySize = videos.sorted { area($0) < area($1) }
        return bySize.last { profile.shortfall(decoding: $0, inItsOwnContainer: false) == nil }
            ?? bySize.first { ($0.height ?? 0) >= 720 } ?? bySize.last
    }

    private static func audio(_ choice: TrackChoice, among all: [MediaStream]) -> MediaStream? {
        switch choice {
        case .number(let number): return all.dropFirst(number - 1).first
        case .off: return nil
        case .language(let language):
            let spoken = all.filter { $0.spoken == language }
            return spoken.first(where: \.isDefault) ?? spoken.first
        }
    }

    private func subtitles(matching choice: TrackChoice) -> Subtitles? {
        switch choice {
        case .number(let number): allSubtitles.dropFirst(number - 1).first
        case .language(let language): best(of: allSubtitles.filter { $0.language == language })
        case .off: nil
        }
    }

    /// Someone who hears their own language wants only the lines that are foreign to it.
    private func unaskedSubtitles(by preference: LanguagePreference) -> Subtitles? {
        let heard = audio?.spoken
        let forced = best(
            of: allSubtitles.filter { $0.isForced && (heard == nil || $0.language == nil || $0.language == heard) })
        guard !preference.subtitlesAreOff else { return forced }
        if let preferred = preference.subtitles.lazy.compactMap({ subtitles(matching: .language($0)) }).first {
            return preferred
        }
        let whole = allSubtitles.filter { !$0.isForced }
        let files = whole.filter { $0.stream == nil && (preference.subtitles.isEmpty || $0.language == nil) }
        let file = files.first { $0.language == nil } ?? files.first { $0.language == heard } ?? files.first
        let marked = whole.first { preference.subtitles.isEmpty && $0.stream?.isDefault == true && !$0.isPicture }
        return file ?? marked ?? forced
    }

    /// Whole subtitles come before forced ones, and text before pictures, which cost an encoding.
    private func best(of candidates: [Subtitles]) -> Subtitles? {
        func rank(_ entry: Subtitles) -> Int { (entry.isForced ? 2 : 0) + (entry.isPicture ? 1 : 0) }
        return candidates.min { rank($0) < rank($1) }
    }
}

extension TrackSelection.Subtitles {
    package var stream: MediaStream? { if case .stream(let stream) = self { stream } else { nil } }
    var isPicture: Bool { stream?.isPictureSubtitles == true }

    package var language: Language? {
        switch self {
        case .stream(let stream): stream.spoken
        case .file(let file): file.language.flatMap { Language($0) }
        }
    }

    var isForced: Bool {
        switch self {
        case .stream(let stream): stream.isForced || stream.title?.lowercased() == "forced"
        case .file(let file): file.isForced
        }
    }
}

extension MediaStream {
    fileprivate var spoken: Language? { language.flatMap { Language($0) } }
}

extension MediaInfo {
    /// Whether it is an HLS or DASH list, whose pictures are one film in several qualities.
    var isAdaptiveList: Bool { container == "hls" || container == "dash" }
}
