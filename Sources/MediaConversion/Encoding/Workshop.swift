import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Runs conversions, a bounded number at once.
final class Workshop: Sendable {
    /// A player that goes from track to track without a gap reads two streams at once.
    static let streamLimit = 8
    static let videoLimit = 2

    /// Holds one place among the running conversions until it is dropped, or its occupant has ended.
    final class Slot: Sendable {
        private let workshop: Workshop
        private let videos: Int
        private let recall: Promise<Void>
        private let isVacated = Atomic(false)

        fileprivate init?(in workshop: Workshop, encodesVideo: Bool, reader: IPv4Address?) {
            let videos = encodesVideo ? 1 : 0
            let recall = Promise<Void>()
            let isFree = workshop.running.withLock { running in
                guard running.streams < streamLimit, running.videos + videos <= videoLimit else { return false }
                running.streams += 1
                running.videos += videos
                if let reader { running.readers.append((reader, recall)) }
                return true
            }
            guard isFree else { return nil }
            self.workshop = workshop
            self.videos = videos
            self.recall = recall
        }

        deinit { vacate() }

        private func vacate() {
            guard !isVacated.exchange(true, ordering: .relaxed) else { return }
            workshop.running.withLock { running in
                running.streams -= 1
                running.videos -= videos
                running.readers.removeAll { $0.recall === recall }
            }
            workshop.vacancies.send(())
        }

        /// Runs `work` until it ends or the place is taken back.
        func occupy(_ work: @escaping @Sendable () async throws -> Void) async throws {
            // A response outlives its work for as long as its reader takes nothing.
            defer { vacate() }
            try await race(work, { try await self.recall.value })
        }
    }

    let encoders: Encoders
    private struct Running {
        var streams = 0
        var videos = 0
        /// The machines that streams are sent to, oldest first.
        var readers: [(address: IPv4Address, recall: Promise<Void>)] = []
    }

    /// A machine that reads more streams than this gives up its oldest when another finds no place.
    private static let fairShare = 2

    private let running = Mutex(Running())
    private let vacancies = Broadcast<Void>()

    init(encoders: Encoders) { self.encoders = encoders }

    /// Waits a moment, since a player that seeks opens its new stream just as it closes the old one.
    func slot(encodesVideo: Bool, for reader: IPv4Address? = nil) async throws -> Slot {
        let end = ContinuousClock.now + .seconds(1)
        while .now < end {
            let vacancy = vacancies.subscribe(keeping: 1)
            if let slot = Slot(in: self, encodesVideo: encodesVideo, reader: reader) { return slot }
            recallSurplus(sparing: reader)
            await vacancy.waitForNext(atMost: end - .now)
            try Task.checkCancellation()
        }
        let message =
            "The hub runs at most \(Self.streamLimit) conversions at once, \(Self.videoLimit) of them of video."
        Log.complain(message)
        throw Failure(.tooFrequent, message, hint: "Stop another player first.")
    }

    /// Ends the streams that a machine is reading.
    func recallAll(from address: IPv4Address) {
        for reader in running.withLock({ $0.readers }) where reader.address == address {
            reader.recall.fail(Self.recalled)
        }
    }

    private func recallSurplus(sparing newcomer: IPv4Address?) {
        let readers = running.withLock { $0.streams < Self.streamLimit ? [] : $0.readers }
        let hoarder = readers.first { reader in
            reader.address != newcomer && readers.count { $0.address == reader.address } > Self.fairShare
        }
        hoarder?.recall.fail(Self.recalled)
    }

    private static let recalled = Failure(.unavailable, "The conversion was ended to make room for another.")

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
