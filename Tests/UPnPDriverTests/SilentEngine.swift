import HubCore
import HubTestSupport
import MediaEngine
import MediaModel
import Synchronization

/// An engine that fetches but does not decode, and so takes all that is not live to last 100 s.
final class SilentEngine: PlaybackEngine {
    private struct State {
        var ticket = 0
        var next: PlayerItem?
    }

    private static let length = 100.0

    let deck = FakeDeck()
    private let channel = AsyncStream<PlayerEvent>.makeStream()
    private let state = Mutex(State())

    var events: AsyncStream<PlayerEvent> { channel.stream }

    func mimeTypes() -> [String] { ["audio/wav", "audio/mpeg", "video/mp4", "image/jpeg"] }
    func shutDown() { deck.stop() }

    func send(_ command: PlayerCommand) {
        state.withLock { state in
            switch command {
            case .load(let item, let position, let isPaused, _):
                open(item, in: &state)
                deck.change { $0.position = position }
                if isPaused { deck.pause() } else { tell(.playing, state) }
            case .setNext(let item):
                setNext(item, in: &state)
            case .pause:
                deck.pause()
            case .resume:
                deck.resume()
                tell(.playing, state)
            case .stop:
                deck.stop()
                setNext(nil, in: &state)
            case .setLevels:
                break
            }
        }
    }

    func advance(by seconds: Double) {
        state.withLock { state in
            guard deck.advance(by: seconds) else { return tell(.position(deck.facts.position), state) }
            guard let next = state.next else { return tell(.ended, state) }
            open(next, in: &state, isFollowing: true)
        }
    }

    private func open(_ item: PlayerItem, in state: inout State, isFollowing: Bool = false) {
        let isLive = item.url.contains(MediaPort.livePrefix)
        var details = StreamDetails()
        details.duration = isLive ? nil : Self.length
        details.canSeek = !isLive
        details.isOpenEnded = isLive
        var track = Track(url: item.url)
        track.duration = details.duration
        state.ticket = item.ticket
        setNext(nil, in: &state)
        deck.play(track)
        if isFollowing { tell(.followed, state) }
        tell(.details(details), state)
    }

    private func setNext(_ item: PlayerItem?, in state: inout State) {
        state.next = item
        deck.change { $0.nextURL = item?.url }
    }

    private func tell(_ news: PlayerEvent.News, _ state: State) {
        channel.continuation.yield(PlayerEvent(state.ticket, news))
    }
}
