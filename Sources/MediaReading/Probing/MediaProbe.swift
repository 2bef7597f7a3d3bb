import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Finds out what is inside some media, in child processes, so that a file that crashes or hangs costs only itself.
///
/// One child is kept waiting. Loading ffmpeg's libraries takes ten times as long as a probe, which is why this is
/// not `ffprobe`; nor can that print a container's index of key frames.
package final class MediaProbe: Sendable {
    private static let timeout = Duration.seconds(25)
    /// How long a child waits for the next file, unless `prepare` has been called.
    private static let lingering = Duration.seconds(20)

    private let turns = AsyncLock(width: 8)
    private let idle = Mutex<ChildProcess?>(nil)
    private let isPrepared = Atomic(false)
    private let dismissal = Mutex<Task<Void, any Error>?>(nil)

    package init() {}

    /// Starts the waiting child ahead of its first use, and keeps one from now on.
    package func prepare() {
        isPrepared.store(true, ordering: .relaxed)
        guard let command = ProbeProcess.command else { return }
        idle.withLock { $0 = $0 ?? attempt("Starting a probe") { try Self.start(command) } }
    }

    /// - Parameter withTimeline: Whether to find the key frames and the true length too, which may mean reading it all.
    /// - Throws: `Failure.notMedia` for bytes that make no sense.
    package func report(on input: MediaInput, withTimeline: Bool) async throws -> ProbeReport {
        let reply = try await input.briefly { [self] proxy in
            var options = input.options
            options["http_proxy"] = proxy?.url
            let request = ProbeRequest(location: input.location, options: options, wantsTimeline: withTimeline)
            guard let command = ProbeProcess.command else {
                return try await callLibrary("The media", within: Self.timeout, request.answer)
            }
            return try await turns.withLock { try await send(request, through: proxy ?? .closed, command: command) }
        }
        switch reply {
        case .found(let report): return report
        case .failed(let failure): throw failure
        }
    }

    private func send(_ request: ProbeRequest, through proxy: GuardProxy, command: [String]) async throws -> ProbeReply
    {
        // One that has waited may have been killed meanwhile, so its silence says nothing of the media.
        if let child = idle.withLock({ $0.take() }), let reply = try await ask(child, request, through: proxy) {
            return reply
        }
        return try await ask(Self.start(command), request, through: proxy) ?? .failed(.notMedia)
    }

    /// Nil if the child has ended.
    private func ask(_ child: ChildProcess, _ request: ProbeRequest, through proxy: GuardProxy) async throws
        -> ProbeReply?
    {
        child.confine(to: proxy)
        let line: [UInt8]? = try await withDeadline(Self.timeout, waitingFor: "The media") {
            guard await attempt("Asking a probe", { try await child.input.write(JSON.encode(request) + [10]) }) != nil
            else { return nil }
            var line: [UInt8] = []
            while line.last != 10 {
                guard let bytes = try await child.output.read(), line.count < Limits.pageBytes else { return nil }
                line += bytes
            }
            return line
        }
        guard let line else { return nil }
        keepWaiting(child)
        return try await computing(size: line.count, small: 256 << 10) { try JSON.decode(from: line) }
    }

    private func keepWaiting(_ child: ChildProcess) {
        idle.withLock { $0 = child }
        guard !isPrepared.load(ordering: .relaxed) else { return }
        let next = Task { [weak self] in
            try await Task.sleep(for: Self.lingering)
            guard let self, !isPrepared.load(ordering: .relaxed) else { return }
            idle.withLock { $0 = nil }
        }
        dismissal.withLock { exchange(&$0, with: next) }?.cancel()
    }

    /// Each request names its own proxy. Anything in ffmpeg that overlooks it finds one that is not there.
    private static func start(_ command: [String]) throws -> ChildProcess {
        try ChildProcess(command, confinedTo: .closed)
    }
}
