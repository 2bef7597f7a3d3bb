import AirPlayKit
import HearthBase
import HearthNet

/// Where a speaker is and what it announced, as the URL that is saved of it. With that it can be played on before it
/// is heard again.
struct SpeakerLocation: Equatable, CustomStringConvertible {
    private static let path = "/airplay"
    private static var flags: KeyValuePairs<String, WritableKeyPath<AirPlayReceiver.Habits, Bool>> {
        ["auth": \.needsAuthSetup, "titles": \.showsTitles, "covers": \.showsCovers]
    }

    let endpoint: Endpoint
    private(set) var habits: AirPlayReceiver.Habits
    let obstacle: AirPlayReceiver.Obstacle?

    init(_ endpoint: Endpoint, habits: AirPlayReceiver.Habits = .init(), obstacle: AirPlayReceiver.Obstacle? = nil) {
        self.endpoint = endpoint
        self.habits = habits
        self.obstacle = obstacle
    }

    init?(_ url: WebAddress) {
        guard url.path == Self.path, let address = url.address else { return nil }
        let words = (url.pathAndQuery.split(once: "?")?.after ?? "").split(separator: ",").map(String.init)
        self.init(
            Endpoint(address, port: url.port), obstacle: words.lazy.compactMap(AirPlayReceiver.Obstacle.init).first)
        for (word, flag) in Self.flags { habits[keyPath: flag] = words.contains(word) }
    }

    var description: String {
        let words = Self.flags.filter { habits[keyPath: $0.value] }.map(\.key) + [obstacle?.rawValue].compactMap(\.self)
        return "http://\(endpoint)\(Self.path)?\(words.joined(separator: ","))"
    }
}
