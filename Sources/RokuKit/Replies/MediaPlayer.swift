import HearthBase
import HearthNet

/// What the app in front is playing. A Roku tells no title, and some apps no duration.
package struct MediaPlayer: Equatable, Sendable {
    package enum State: String, Sendable {
        case playing, paused, buffering, stopped
    }

    package let state: State
    package let position: Duration?
    package let duration: Duration?
    package private(set) var isLive = false
    package private(set) var hasFailed = false

    init(state: String?, position: String?, duration: String?) {
        switch state {
        case "play": self.state = .playing
        case "pause": self.state = .paused
        case "open", "startup", "buffer": self.state = .buffering
        default: self.state = .stopped
        }
        self.position = Self.time(position)
        self.duration = Self.time(duration).flatMap { $0 > .zero ? $0 : nil }
    }

    package init(parsing body: [UInt8]) throws {
        let player = try XMLElement.reply(body, root: "player")
        self.init(
            state: player[attribute: "state"], position: player.text(of: "position"),
            duration: player.text(of: "duration"))
        isLive = player.flag("is_live") ?? false
        hasFailed = player[attribute: "error"] == "true"
    }

    /// Reads `31820 ms`.
    private static func time(_ text: String?) -> Duration? {
        Quantity.milliseconds.read(text?.prefix { $0 != " " }).map { .milliseconds($0) }
    }
}
