import HearthBase
import Hub
import HubControl
import MediaModel

extension API {
    static let tracks: [any AnyOperation] = [listTracks, chooseTracks, preferredLanguages, preferLanguages]

    /// Each is a language or a track's number. What is left out stays as it is.
    package struct ChoosingTracks: Message {
        package var device: String?
        package var audio: String?
        /// Also `off`.
        package var subtitles: String?

        package init(device: String?) { self.device = device }
    }

    /// Languages, best first. A list that is left out stays as it is, and an empty one is cleared.
    package struct PreferringLanguages: Message {
        package var audio: [String]?
        /// Or just `off`, for none but forced ones.
        package var subtitles: [String]?

        package init() {}
    }

    package static let listTracks = Operation<OnDevice, TrackMenu>(
        "GET /devices/{device}/tracks", "The sound tracks and subtitles of what is playing"
    ) { input, call in
        try await call.hub.playback.tracks(input.device)
    }

    package static let chooseTracks = Operation<ChoosingTracks, TrackMenu>(
        "POST /devices/{device}/tracks", "Change the sound track or subtitles, and play on from the same moment"
    ) { input, call in
        let choices = try TrackChoices(parsingAudio: input.audio, subtitles: input.subtitles)
        return try await call.hub.playback.chooseTracks(input.device, choices)
    }

    package static let preferredLanguages = Operation<Nothing, PreferredLanguages>(
        "GET /languages", "The languages that are preferred for sound and subtitles"
    ) { _, call in
        try call.hub.playback.languages.preferred()
    }

    package static let preferLanguages = Operation<PreferringLanguages, PreferredLanguages>(
        "PUT /languages", "Set the languages that are preferred for sound and subtitles"
    ) { input, call in
        try call.hub.playback.languages.prefer(audio: input.audio, subtitles: input.subtitles)
    }
}
