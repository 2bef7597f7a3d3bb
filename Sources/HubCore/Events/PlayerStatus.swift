import HearthNet

/// What a player is doing, as the API and `status --json` give it. Times are in seconds.
package struct PlayerStatus: Codable, Equatable, Sendable {
    /// The device's id.
    package var device: String
    package var deviceName: String
    package var state: PlaybackState
    @Nullable package var title: String?
    @Nullable package var artist: String?
    @Nullable package var album: String?
    @Nullable package var uri: String?
    @Nullable package var kind: MediaKind?
    /// A path on the web port.
    @Nullable package var artwork: String?
    @Nullable package var position: Double?
    @Nullable package var duration: Double?
    @Nullable package var volume: Int?
    @Nullable package var muted: Bool?
    @Nullable package var shuffle: Bool?
    @Nullable package var repeats: RepeatMode?
    /// Whether a plain renderer is told its next track beforehand. Null while the device keeps the queue itself.
    @Nullable package var gapless: Bool?
    @Nullable package var next: QueueEntry?
    /// The current entry's place in the queue, from 0.
    @Nullable package var queueIndex: Int?
    @Nullable package var queueLength: Int?
    /// Changes whenever the queue does.
    @Nullable package var queueVersion: String?
    /// Why something was not played.
    @Nullable package var problem: String?

    init(_ report: PlayerReport, of device: Device, loudness: (level: Int?, isMuted: Bool?)?, artwork pictures: Artwork)
    {
        (self.device, deviceName, state) = (device.id, device.name, report.state)
        let track = report.track
        (title, artist, album, uri, kind) = (
            track?.title, track?.artist, track?.album, track?.url.nonEmpty, track?.kind
        )
        (artwork, position, duration) = (pictures.path(for: track?.artwork), report.position, track?.duration)
        (volume, muted, shuffle, repeats) = (
            loudness?.level, loudness?.isMuted, report.mode?.shuffle, report.mode?.repeats
        )
        next = report.next.map { QueueEntry($0, artwork: pictures) }
        (queueIndex, queueLength, queueVersion) = (report.queueIndex, report.queueLength, report.queueVersion)
        (gapless, problem) = (report.isGapless, report.problem)
    }

    /// Whether it is what `earlier` would have become by itself in `elapsed` seconds.
    func follows(from earlier: PlayerStatus, after elapsed: Double) -> Bool {
        var expected = earlier
        expected.position = position
        let drift = (position ?? 0) - (earlier.position.map { $0 + (state == .playing ? elapsed : 0) } ?? 0)
        return expected == self && abs(drift) < 2.5
    }
}

package struct QueueEntry: Codable, Equatable, Sendable {
    package let title: String
    package let artist: String?
    package let album: String?
    package let kind: MediaKind
    package let duration: Double?
    /// A path on the web port.
    package let artwork: String?

    init(_ track: Track, artwork pictures: Artwork) {
        (title, artist, album, kind) = (track.title ?? track.url, track.artist, track.album, track.kind)
        (duration, artwork) = (track.duration, pictures.path(for: track.artwork))
    }
}

/// A stretch of a player's queue.
package struct QueuePage: Codable, Sendable {
    package let total: Int
    /// The place of the first of `entries`, from 0.
    package let start: Int
    /// The place of the entry that is playing.
    package let current: Int?
    package let version: String?
    package let entries: [QueueEntry]
}
