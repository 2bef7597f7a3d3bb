import HearthBase
import RokuKit
import SimulatorSupport

/// The media that it is handed.
extension SimulatedRoku {
    /// What it has been given and does with it. `played` and `fetched` need `fetchesMedia`.
    package var facts: PlayerFacts {
        let model = change { $0 }
        var facts = PlayerFacts()
        facts.state = model.playback.map { $0.isBuffering ? .buffering : $0.isPlaying ? .playing : .paused } ?? .stopped
        facts.url = model.cast?.url
        facts.title = model.cast?.title
        facts.artist = model.cast?.artist
        facts.position = model.playback?.position.inSeconds ?? 0
        facts.length = model.playback?.duration?.inSeconds
        facts.fetched = reader?.head(of: facts.url) ?? []
        facts.nextURL = model.enqueued?["u"]
        facts.played = played
        facts.volume = model.volume
        facts.isMuted = model.isMuted
        return facts
    }

    func fetch(_ cast: RokuModel.Cast?) {
        guard let reader else { return }
        guard let cast else { return reader.end() }
        played.append(cast.title ?? cast.url)
        guard !cast.isLive else { return reader.begin(cast.url) }
        reader.begin(cast.url, limit: MediaReader.sampleSize, decoder: decoder) { verdict in
            await self.change {
                $0.open(cast, duration: verdict.duration, start: verdict.start, problem: verdict.problem)
            }
        }
    }

    private var decoder: Decoder {
        Decoder(demandsRanges: { _ in true }) { [is4K = model.is4K] stream in
            switch stream.codec ?? "" {
            case "h264": stream.isPlain8Bit && !stream.isPastFullHD && (stream.level ?? 0) <= 42
            case "hevc", "vp9": is4K
            // It would play these in silence, which is a failure too.
            case "aac": (stream.channels ?? 0) <= 2
            case "ac3", "mp3", "flac", "alac", "vorbis", "wmav2", "pcm_s16le", "pcm_s24le": true
            default: false
            }
        }
    }
}
