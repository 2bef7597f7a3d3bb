import HearthBase
import MediaModel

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
    /// Whether `seek` would work on this track.
    package var canSeek = false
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
    /// Whether the media is converted, and why. Null for what the hub did not start.
    @Nullable package var delivery: Delivery?
    /// The sound tracks and subtitles, where there is a choice.
    @Nullable package var tracks: TrackMenu?
    /// Why something was not played.
    @Nullable package var problem: String?
    /// What `queue/undo` would take back.
    @Nullable package var undo: Undoable?

    /// - Parameter picture: Gives the path at which browsers get the artwork at an address.
    package init(_ report: PlayerReport, of device: Device, picture: (String?) -> String?) {
        self.device = device.id
        deviceName = device.name
        state = report.state
        title = report.track?.title
        artist = report.track?.artist
        album = report.track?.album
        uri = report.track?.url.nonEmpty
        kind = report.track?.kind
        artwork = picture(report.track?.artwork)
        position = report.position
        duration = report.track?.duration
        shuffle = report.mode?.shuffle
        repeats = report.mode?.repeats
        gapless = report.isGapless
        next = report.next.map { QueueEntry($0, picture: picture) }
        queueIndex = report.queueIndex
        queueLength = report.queueLength
        queueVersion = report.queueVersion
        delivery = report.delivery
        tracks = report.tracks.flatMap { $0.audio.count > 1 || !$0.subtitles.isEmpty ? $0 : nil }
        problem = report.problem
    }

    /// A group's status as one of its rooms has it: under its own name, and at its own loudness.
    package func heard(in room: Device) async -> PlayerStatus {
        guard room.id != device else { return self }
        let loudness = await attempt("Asking for the volume") { try await room.offering(.volume)?.loudness() }
        var status = self
        status.device = room.id
        status.deviceName = room.name
        status.volume = loudness?.level
        status.muted = loudness?.isMuted
        return status
    }

    /// Whether it is what `earlier` would have become by itself in `elapsed` seconds.
    package func follows(from earlier: PlayerStatus, after elapsed: Double) -> Bool {
        var expected = earlier
        expected.position = position
        let drift = (position ?? 0) - (earlier.position.map { $0 + (state == .playing ? elapsed : 0) } ?? 0)
        return expected == self && abs(drift) < 2.5
    }
}

/// The latest change that took something from a queue.
package struct Undoable: Codable, Equatable, Sendable {
    package enum Action: String, Codable, CaseIterable, Sendable { case replace, clear, remove }

    /// Each has a higher one than those before it.
    package let step: Int
    package let action: Action

    package init(step: Int, action: Action) {
        self.step = step
        self.action = action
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

    package init(_ track: Track, picture: (String?) -> String?) {
        title = track.title ?? track.url
        artist = track.artist
        album = track.album
        kind = track.kind
        duration = track.duration
        artwork = picture(track.artwork)
    }
}
