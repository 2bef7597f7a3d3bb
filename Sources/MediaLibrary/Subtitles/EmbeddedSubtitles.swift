import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Takes text subtitles out of films. They are spread through the whole file, so the latest results are kept.
package final class EmbeddedSubtitles: Sendable {
    /// What has come out of one track so far.
    private final class Extraction: Sendable {
        let srt = Mutex<[UInt8]>([])
        let done = Promise<Void>()
        let task = Mutex<Task<Void, Never>?>(nil)
        private let demand = Mutex((readers: 0, last: ContinuousClock.now))

        func waitUntilDone() async throws {
            demand.withLock { $0.readers += 1 }
            defer { demand.withLock { $0 = ($0.readers - 1, .now) } }
            try await done.value
        }

        func noteDemand() { demand.withLock { $0.last = .now } }

        /// Throws once nobody has wanted the cues for a while.
        func watchDemand() async throws {
            while case let (readers, last) = demand.withLock({ $0 }), readers > 0 || .now < last + longestIdle {
                try await Task.sleep(for: .seconds(5))
            }
            throw Failure(.timeout, "Nobody waited for the subtitles.")
        }

        func cues() async throws -> [SubtitleCue] {
            let bytes = srt.withLock { $0 }
            return try await computing(size: bytes.count) {
                SubtitleCue.all(in: String(decoding: bytes, as: UTF8.self).replacing("\r\n", with: "\n")).map(
                    \.unstyled)
            }
        }
    }

    /// Ends an extraction once nobody holds it.
    private final class Lease: Sendable {
        let extraction = Extraction()

        deinit { extraction.task.withLock { $0 }?.cancel() }
    }

    /// A player of HLS asks for more each minute.
    private static let longestIdle = Duration.seconds(90)
    private static let mostKept = 4

    private let tasks: TaskPool
    private let turns = AsyncLock(width: mostKept)
    private let recent = Mutex(RecentValues<Lease>(capacity: mostKept, lifetime: .seconds(6 * 3600)))

    package init(tasks: TaskPool) { self.tasks = tasks }

    /// All the cues of a stream.
    package func cues(of stream: Int, in input: MediaInput) async throws -> [SubtitleCue] {
        let lease = lease(of: stream, in: input)
        defer { withExtendedLifetime(lease) {} }
        try await lease.extraction.waitUntilDone()
        return try await lease.extraction.cues()
    }

    /// Those that have been read after a short wait for the ones up to `time`, for a player that would stall.
    package func cues(of stream: Int, in input: MediaInput, upTo time: Double) async throws -> [SubtitleCue] {
        let extraction = lease(of: stream, in: input).extraction
        extraction.noteDemand()
        if try await (extraction.cues().last?.start ?? 0) < time {
            await attempt("Waiting for subtitles") {
                try await withDeadline(.seconds(3), waitingFor: "ffmpeg") { try await extraction.done.value }
            }
        }
        return try await extraction.cues()
    }

    private func lease(of stream: Int, in input: MediaInput) -> Lease {
        let key = "\(stream) \(input.identity)"
        return recent.withLock { recent in
            if let known = recent[key] { return known }
            let lease = Lease()
            recent[key] = lease
            let task = tasks.spawn { [self, extraction = lease.extraction] in
                do {
                    try await turns.withLock {
                        try await race(
                            { try await Self.extract(stream, from: input, into: extraction) }, extraction.watchDemand)
                    }
                    extraction.done.succeed(())
                } catch {
                    extraction.done.fail(error)
                    if !Task.isCancelled { self.recent.withLock { $0[key] = nil } }
                }
            }
            lease.extraction.task.withLock { $0 = task }
            return lease
        }
    }

    private static func extract(_ stream: Int, from input: MediaInput, into extraction: Extraction) async throws {
        let output = ["-map", "0:\(stream)", "-flush_packets", "1", "-f", "srt"]
        try await FFmpeg.stream(input, output: output) { bytes in
            extraction.srt.withLock { srt in
                srt += bytes
                return srt.count < Limits.attachmentBytes
            }
        }
    }
}
