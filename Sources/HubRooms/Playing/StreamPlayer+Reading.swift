import HearthBase
import HubCore
import MediaEngine
import MediaModel

/// Keeps the reel filled, from one track into the next.
extension StreamPlayer {
    /// In microseconds: the rooms are sent this much ahead, so that they play through seconds of a bad network.
    static let readAhead = 10e6
    /// Reading goes on when this much of it has been heard. TCP makes good a loss sooner in a long burst.
    static let refill = 1e6
    /// How often a station whose connection has broken is tried again.
    private static let reconnections = 5

    /// Reads a track onto the end of the reel, in place of whatever was being read.
    func read(_ track: Track, from position: Double) {
        reading?.cancel()
        ending = nil
        reading = Task {
            var ending = Ending.trackOver
            do { try await readToEnd(track, from: position) } catch {
                ending = .failed(Failure(error))
            }
            guard !Task.isCancelled else { return }
            // A next track that cannot be opened is started in the usual way later, and then says why.
            if let part = reel?.following, part.start == reel?.end {
                reel?.dropFollowing()
                next = nil
                ending = .trackOver
            }
            self.ending = ending
            wakes.send(())
        }
    }

    /// Refills the reel, and goes on to the next track once the current one has been read.
    func readOnIfDue() {
        if let end = reel?.end, end - playhead <= Self.readAhead - Self.refill { space.take()?.succeed(()) }
        guard ending == .trackOver, !isComplete, let next, let reel, reel.following == nil else { return }
        self.reel?.following = Reel.Part(track: next, start: reel.end, position: 0)
        read(next, from: 0)
    }

    private func readToEnd(_ track: Track, from position: Double) async throws {
        // The hub's own live streams end on purpose.
        let isStation = track.kind == .radio && !track.url.contains(MediaPort.livePrefix)
        var triesLeft = 0
        while true {
            let before = reel?.end ?? 0
            var failure: (any Error)?
            do { try await copy(track, from: position) } catch { failure = error }
            try Task.checkCancellation()
            if isStation, (reel?.end ?? 0) - before > Self.readAhead { triesLeft = Self.reconnections }
            guard triesLeft > 0 else {
                if let failure { throw failure }
                return
            }
            triesLeft -= 1
            try await Task.sleep(for: .seconds(Self.reconnections - 1 - triesLeft))
        }
    }

    private func copy(_ track: Track, from position: Double) async throws {
        let reader = try opener.open(track, from: position, namedBy: record.provenance)
        while let piece = try await reader.next() {
            try Task.checkCancellation()
            add(piece, askedFrom: position)
            guard let end = reel?.end, end - playhead >= Self.readAhead else { continue }
            let wait = Promise<Void>()
            space = wait
            try await wait.value
            try Task.checkCancellation()
        }
    }

    private func add(_ piece: TrackDecoder.Piece, askedFrom position: Double) {
        guard var part = reel?.following ?? reel?.current else { return }
        if part.start == reel?.end {
            part.position = piece.position
            pinnedOrigin = pinnedOrigin.flatMap { piece.position == position ? $0 : nil }
        }
        part.canSeek = piece.details.canSeek
        if part.track.kind != .radio, part.track.duration == nil, let duration = piece.details.duration {
            part.track.duration = duration
            changes.send(())
        }
        if reel?.following != nil { reel?.following = part } else { reel?.current = part }
        reel?.append(piece.samples, rate: piece.rate)
        wakes.send(())
    }
}
