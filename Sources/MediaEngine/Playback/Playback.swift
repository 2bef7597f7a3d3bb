import HearthBase
import MediaModel

/// One way of playing: sound alone, or with a picture. Only the player's thread touches it.
protocol Playback: AnyObject {
    var status: PlaybackStatus { get }
    var next: PlayerItem? { get set }
    var isPaused: Bool { get set }

    func set(_ levels: SoundLevels)

    /// Does whatever is due, without waiting. Nil until it has come to an end.
    func step() throws -> PlaybackOutcome?
}

enum PlaybackOutcome: Equatable {
    case ended
    case failed(Failure)
    /// It is a video or a photo, which `AudioPlayback` leaves to `PicturePlayback`.
    case hasPicture
    /// It is text, perhaps a playlist.
    case isText
    /// Its window was closed.
    case dismissed
}

struct PlaybackStatus: Equatable {
    /// The one being heard.
    var item: PlayerItem
    /// False while it waits for data.
    var isFlowing: Bool
    var position: Double
    var details: StreamDetails?
    var streamTitle: String?
}

/// What every playback needs of the player.
final class PlaybackContext {
    let options: PlayerOptions
    let showsPictures: Bool
    let wake: Wake
    var levels = SoundLevels()
    /// What its decoders give.
    var soundCaps = Speaker.caps

    init(options: PlayerOptions, showsPictures: Bool, wake: @escaping Wake) {
        self.options = options
        self.showsPictures = showsPictures
        self.wake = wake
    }

    func audioOutput() throws -> AudioOutput {
        try AudioOutput(device: options.audioDevice, levels: levels, wake: wake)
    }
}
