import HearthBase
import HubControl
import MediaModel
import WebAPI

extension Command {
    static let tracks = [listTracks, chooseAudio, chooseSubtitles, preferLanguages]

    private static let listTracks = Command(
        "tracks", summary: "List the sound tracks and subtitles of what is playing; choose or prefer some",
        examples: ["tracks -d tv"]
    ) { invocation in
        try await invocation.show(invocation.call(API.listTracks, OnDevice(invocation.device)))
    }

    private static let chooseAudio = Command(
        "tracks audio", "LANG|N", summary: "Change the sound track, and play on from the same moment",
        examples: ["tracks audio en", "tracks audio 2 -d tv"]
    ) { invocation in
        try await invocation.chooseTracks { $0.audio = invocation.arguments[0] }
    }

    private static let chooseSubtitles = Command(
        "tracks subtitles", "LANG|N|off", summary: "Change the subtitles, and play on from the same moment",
        examples: ["tracks subtitles de", "tracks subtitles off"]
    ) { invocation in
        try await invocation.chooseTracks { $0.subtitles = invocation.arguments[0] }
    }

    private static let preferLanguages = Command(
        "tracks prefer", summary: "Show or set the languages that every film starts in",
        options: [
            Option("audio", "LANGS", help: "Languages for sound, best first; `any` leaves it to the film"),
            Option("subtitles", "LANGS", help: "The same for subtitles; `off` shows only forced ones"),
        ],
        examples: ["tracks prefer --audio ja,en --subtitles en", "tracks prefer --subtitles off"]
    ) { invocation in
        func languages(_ option: String) -> [String]? {
            invocation.value(of: option).map { $0 == "any" ? [] : $0.split(separator: ",").map(\.trimmed) }
        }
        var change = API.PreferringLanguages()
        change.audio = languages("audio")
        change.subtitles = languages("subtitles")
        let preferred = try await invocation.call(API.preferLanguages, change)
        func names(_ codes: [String]) -> String {
            codes.map { Language($0)?.name ?? $0 }.joined(separator: ", ").nonEmpty ?? "as the film has it"
        }
        try invocation.show(
            preferred, or: table([["Sound", names(preferred.audio)], ["Subtitles", names(preferred.subtitles)]]))
    }
}

extension Invocation {
    fileprivate func chooseTracks(_ choose: (inout API.ChoosingTracks) -> Void) async throws {
        var choice = API.ChoosingTracks(device: device)
        choose(&choice)
        try await show(call(API.chooseTracks, choice))
        try await attend(to: device)
    }

    fileprivate func show(_ menu: TrackMenu) throws {
        func rows(_ heading: String, _ entries: [TrackMenu.Entry]) -> [[String]] {
            guard !entries.isEmpty else { return [[heading, "", "", "none"]] }
            return entries.map { [$0.number == 1 ? heading : "", $0.selected ? "*" : "", String($0.number), $0.label] }
        }
        try show(menu, or: table(rows("Sound", menu.audio) + rows("Subtitles", menu.subtitles)))
    }
}
