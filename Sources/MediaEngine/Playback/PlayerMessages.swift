import HearthBase
import MediaModel

/// Something for the player to fetch and play.
package struct PlayerItem: Equatable, Sendable {
    /// Comes back with every event about this item, so that news of an abandoned one can be told apart.
    package let ticket: Int
    package let url: String
    package var subtitleURL: String?
    /// Saves a second request if it is known beforehand. The content decides in the end.
    package var expectsPicture = false
    package var namedBy = Provenance.network

    package init(ticket: Int, url: String) {
        self.ticket = ticket
        self.url = url
    }
}

/// How loud the two sides are.
package struct SoundLevels: Equatable, Sendable {
    /// A factor on the samples. At 1, with no balance, they are left untouched.
    package var gain: Double
    /// From -1, left only, to 1, right only.
    package var balance: Double

    package init(gain: Double = 1, balance: Double = 0) {
        self.gain = gain
        self.balance = balance
    }
}

package enum PlayerCommand: Equatable, Sendable {
    /// Drops whatever is playing, and what was to follow it. Times are in seconds.
    case load(PlayerItem, from: Double = 0, paused: Bool = false, delay: Double = 0)
    /// What follows without a gap.
    case setNext(PlayerItem?)
    case pause, resume, stop
    case setLevels(SoundLevels)
}

package struct PlayerEvent: Equatable, Sendable {
    package enum News: Equatable, Sendable {
        case buffering, playing
        /// The item named by `setNext` is now being heard.
        case followed
        case details(StreamDetails)
        case position(Double)
        /// What a radio station says it is playing.
        case streamTitle(String)
        case ended
        /// With kind `.system` if the fault is this machine's, so that no other item would play either.
        case failed(Failure)
        /// The address held text and not media. It may be a playlist, whose entries are relative to `url`.
        case text([UInt8], url: String)
        /// The web addresses in such a text, for the player's owner to put in its place.
        case list([String])
        /// Someone closed the picture's window.
        case dismissed
    }

    package let ticket: Int
    package let news: News

    package init(_ ticket: Int, _ news: News) {
        self.ticket = ticket
        self.news = news
    }
}

/// What makes the sound and the picture. Commands take effect in the order sent.
package protocol PlaybackEngine: Sendable {
    /// For one reader.
    var events: AsyncStream<PlayerEvent> { get }
    func send(_ command: PlayerCommand)
    /// The formats that it can play here.
    func mimeTypes() async -> [String]
    func shutDown() async
}
