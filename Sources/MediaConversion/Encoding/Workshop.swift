import HearthBase
import MediaModel
import Synchronization

/// Runs conversions, a bounded number at once.
final class Workshop: Sendable {
    /// A player that goes from track to track without a gap reads two streams at once.
    static let streamLimit = 8
    static let videoLimit = 2

    /// Holds one place among the running conversions until it is dropped.
    final class Slot: Sendable {
        private let workshop: Workshop
        private let videos: Int

        fileprivate init?(in workshop: Workshop, encodesVideo: Bool) {
            let videos = encodesVideo ? 1 : 0
            let isFree = workshop.running.withLock { running in
                guard running.streams < streamLimit, running.videos + videos <= videoLimit else { return false }
                running.streams += 1
                running.videos += videos
                return true
            }
            guard isFree else { return nil }
            self.workshop = workshop
            self.videos = videos
        }

        deinit {
            workshop.running.withLock { running in
                running.streams -= 1
                running.videos -= videos
            }
            workshop.vacancies.send(())
        }
    }

    let encoders: Encoders
    private let running = Mutex((streams: 0, videos: 0))
    private let vacancies = Broadcast<Void>()

    init(encoders: Encoders) { self.encoders = encoders }

    /// Waits a moment, since a player that seeks opens its new stream just as it closes the old one.
    func slot(encodesVideo: Bool) async throws -> Slot {
        let end = ContinuousClock.now + .seconds(1)
        while .now < end {
            let vacancy = vacancies.subscribe(keeping: 1)
            if let slot = Slot(in: self, encodesVideo: encodesVideo) { return slot }
            await vacancy.waitForNext(atMost: end - .now)
            try Task.checkCancellation()
        }
        let message =
            "The hub runs at most \(Self.streamLimit) conversions at once, \(Self.videoLimit) of them of video."
        Log.note(message)
        throw Failure(.tooFrequent, message, hint: "Stop another player first.")
    }

    /// Hands on the converted media from `start` seconds on, for as long as `take` wants more.
    func run(
        _ conversion: Conversion, reading input: MediaInput, from start: Double, take: ([UInt8]) async throws -> Bool
    ) async throws {
        let encoder = conversion.encodesVideo ? try await encoders.best() : .software
        var hasOutput = false
        func run(by used: H264Encoder) async throws {
            let call = FFmpegCall(conversion, from: start, encoder: used)
            try await FFmpeg.stream(input, reading: call.reading, output: call.output) { bytes in
                // Only x264's success shows that the hardware was at fault, and not the source.
                if !exchange(&hasOutput, with: true), used != encoder { encoders.giveUp(encoder) }
                return try await take(bytes)
            }
        }
        do {
            try await run(by: encoder)
        } catch is Failure where encoder != .software && !hasOutput {
            try await run(by: .software)
        }
    }
}
