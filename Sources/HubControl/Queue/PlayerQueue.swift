import HearthBase
import HubCore
import MediaModel

/// What is the same whether the hub or the device keeps the queue. Places count from 0, and callers check them.
protocol PlayerQueue: Sendable {
    /// Takes note of a report, acts on it, and returns it as the user should see it.
    func observe(_ report: PlayerReport, isServing: Bool) async throws -> PlayerReport
    /// Whether the playing would suffer if this process ended.
    var needsHub: Bool { get async }
    func count() async throws -> Int
    /// Those of these places that it has.
    func items(at places: Range<Int>) async throws -> [MediaItem]

    /// Makes `items` the queue, and plays the one at `index` (for nil, the first in the order of playing).
    /// With no `position`, a video or a book starts where it was left.
    /// With no `shuffle`, it stays as it is.
    func replace(with items: [MediaItem], playing index: Int?, from position: Double?, shuffle: Bool?) async throws
    /// Returns the place of the first.
    func add(_ items: [MediaItem], next: Bool) async throws -> Int
    func remove(at places: Set<Int>) async throws
    func move(from index: Int, to destination: Int) async throws
    func clear() async throws
    func setMode(_ mode: PlayMode) async throws

    /// With no `position`, a video or a book starts where it was left.
    func jump(to index: Int, from position: Double?) async throws
    /// While it is stopped, makes an entry the one that `resume` starts.
    func point(at index: Int) async
    func next() async throws
    func previous() async throws
    func pause() async throws
    func resume() async throws
    func stop() async throws
    func seek(to seconds: Double) async throws
    /// Plays the current entry on from where it is, with other tracks. Returns whether it was started again for that.
    func choose(_ choices: TrackChoices) async throws -> Bool
    /// Gives later entries those tracks too.
    func carry(_ choices: TrackChoices, to places: [Int]) async throws
}

extension PlayerQueue {
    func items() async throws -> [MediaItem] { try await items(at: 0..<Int.max) }
    func item(at place: Int) async throws -> MediaItem? { try await items(at: place..<place + 1).first }
}

extension Failure {
    /// Whether a player has answered that it does not take what it was given.
    var isAboutFormat: Bool { code != nil && kind == .unsupported }

    static let queueChanged = Failure(.conflict, "Its queue has changed meanwhile.", hint: "Look at it again.")
}
