import HearthBase
import MediaModel

/// What an app on a receiver is playing.
package struct MediaSession: Equatable, Sendable {
    package enum State: Equatable, Sendable {
        case buffering, playing, paused
        /// Nil if the reason was not heard.
        case over(Ending?)
    }

    package enum Ending: String, Sendable {
        case finished = "FINISHED"
        case cancelled = "CANCELLED"
        case interrupted = "INTERRUPTED"
        case failed = "ERROR"
    }

    private struct Item: Equatable {
        let id: Int
        let media: JSON?
    }

    let id: Int
    package private(set) var state: State
    /// In seconds, when it was last told.
    package let position: Double?
    /// True until the receiver has fetched enough to know whether it can play it.
    let isLoading: Bool
    private let media: JSON?
    private let currentItemID: Int?
    private let items: [Item]

    /// A status leaves out what has not changed, so that is taken from the one before.
    init?(_ status: JSON, following earlier: MediaSession?) {
        guard let id = status["mediaSessionId"]?.integer else { return nil }
        let former = earlier?.id == id ? earlier : nil
        let loading = status["extendedStatus"]
        let currentItemID =
            status["loadingItemId"]?.integer ?? status["currentItemId"]?.integer ?? former?.currentItemID
        let items =
            status["items"]?.items.compactMap { item in
                item["itemId"]?.integer.map { id in
                    Item(id: id, media: item["media"] ?? former?.items.first { $0.id == id }?.media)
                }
            } ?? former?.items ?? []
        let queued = items.first { $0.id == currentItemID }?.media
        let isLoading = loading != nil || status["loadingItemId"]?.integer != nil
        // While the next item loads, `media` is still the one that has ended.
        let told = isLoading ? loading?["media"] ?? queued : status["media"]
        self.id = id
        self.currentItemID = currentItemID
        self.items = items
        self.isLoading = isLoading
        media = told ?? (currentItemID == former?.currentItemID ? former?.media : nil) ?? queued
        position = isLoading ? nil : Quantity.seconds.checked(status["currentTime"]?.number)
        state =
            switch status["playerState"]?.string {
            case "PLAYING": .playing
            case "PAUSED": .paused
            case "IDLE" where !isLoading: .over(status["idleReason"]?.string.flatMap(Ending.init))
            default: .buffering
            }
    }

    package var isOver: Bool { if case .over = state { true } else { false } }
    package var track: Track? { media.flatMap(Track.init(castMedia:)) }

    /// The ids of the queue's other items, played or to come.
    var otherItemIDs: [Int] { items.map(\.id).filter { $0 != currentItemID } }

    /// The id under which the receiver has the subtitles at an address.
    func trackID(ofSubtitles url: String) -> Int? {
        media?["tracks"]?.items.first { $0["trackContentId"]?.string == url }?["trackId"]?.integer
    }

    /// For when the app says that it has no session.
    mutating func end() { if !isOver { state = .over(nil) } }
}

extension JSON {
    var integer: Int? { number.flatMap { Int(exactly: $0) } }
}
