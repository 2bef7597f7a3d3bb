import HearthBase
import HearthNet
import HubCore
import MediaEngine
import MediaModel
import Synchronization

/// One track's sound, piece by piece.
protocol TrackReader: Sendable {
    /// Nil at the end.
    func next() async throws -> TrackDecoder.Piece?
}

extension TrackDecoder: TrackReader {}

/// Where groups get their sound.
protocol TrackOpener: Sendable {
    func profile() async -> PlayerProfile
    func open(_ track: Track, from position: Double, namedBy: Provenance) throws -> any TrackReader
}

/// Decodes as this machine's player does, and so takes the same formats.
final class DecodingOpener: TrackOpener {
    private let options: PlayerOptions
    private let mimeTypes = Mutex<[String]?>(nil)

    init(options: PlayerOptions) { self.options = options }

    func profile() async -> PlayerProfile {
        var types = mimeTypes.withLock { $0 }
        if types == nil { types = await attempt("Listing the formats", TrackDecoder.mimeTypes) }
        mimeTypes.withLock { [types] in $0 = types }
        var profile = PlayerProfile("Group", mimeTypes: types ?? ["audio/wav"])
        profile.otherCodecs = .decoded
        profile.fetchesHTTPS = true
        return profile
    }

    func open(_ track: Track, from position: Double, namedBy: Provenance) throws -> any TrackReader {
        try TrackDecoder(url: track.url, namedBy: namedBy, from: position, options: options)
    }
}
