import HearthBase
import SimulatorSupport

/// The media that it is handed.
extension SimulatedRoku {
    /// What it has been given and does with it. `played` and `fetched` need `fetchesMedia`.
    package var facts: PlayerFacts {
        let model = change { $0 }
        var facts = PlayerFacts()
        facts.state = model.playback.map { $0.isPlaying ? .playing : .paused } ?? .stopped
        facts.url = model.cast?.url
        facts.title = model.cast?.title
        facts.artist = model.cast?.artist
        facts.position = model.playback?.position.inSeconds ?? 0
        facts.length = model.playback?.duration?.inSeconds
        facts.fetched = reader?.head(of: facts.url) ?? []
        facts.played = played
        facts.volume = model.volume
        facts.isMuted = model.isMuted
        return facts
    }

    func fetch(_ cast: RokuModel.Cast?) {
        guard let reader else { return }
        guard let cast else { return reader.end() }
        played.append(cast.title ?? cast.url)
        reader.begin(cast.url)
    }
}
