import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Finds out by trial which encoder this machine has, and how large a picture it encodes as fast as that plays.
package final class Encoders: Sendable {
    /// Runs a command to its end, and tells whether it succeeded in time.
    typealias Trial = @Sendable (_ command: [String], _ input: MediaInput?, _ limit: Duration) async -> Bool

    /// Any machine is taken to keep up with this many pixels, and the last size is used without a trial.
    private static let easyPixels = 1024 * 576
    private static let heights = [1080, 720, 480]
    private static let trialSeconds = 3.0

    private let candidates: @Sendable () -> [H264Encoder]
    private let trial: Trial
    private let turn = AsyncLock()
    private let chosen = Mutex<H264Encoder?>(nil)
    /// They run out, since the machine may have been busy.
    private let verdicts = Mutex(RecentValues<Bool>(capacity: 64, lifetime: .seconds(3600)))

    package convenience init() { self.init(candidates: { H264Encoder.hardware() }, trial: Self.run) }

    init(candidates: @escaping @Sendable () -> [H264Encoder], trial: @escaping Trial) {
        self.candidates = candidates
        self.trial = trial
    }

    func best() async throws -> H264Encoder {
        try await turn.withLock {
            if let known = chosen.withLock({ $0 }) { return known }
            var found = H264Encoder.software
            for candidate in candidates() where found == .software {
                let source = [
                    "-f", "lavfi", "-i", "testsrc=size=1280x720:duration=0.5", "-vf", candidate.upload, "-c:v",
                ]
                let command = candidate.setUp + source + candidate.arguments(for: .fullHD)
                if await trial(command, nil, .seconds(10)) { found = candidate }
            }
            try Task.checkCancellation()
            chosen.withLock { $0 = found }
            return found
        }
    }

    /// Hardware may fail on a picture that its trial did not have.
    func giveUp(_ encoder: H264Encoder) {
        Log.note("\(encoder.name) failed. x264 takes over.")
        chosen.withLock { $0 = .software }
    }

    /// The tallest picture that is encoded in real time, or nil if the full size is.
    ///
    /// - Parameter conversion: The conversion for a tallest picture, or for nil at its full size.
    package func tallestPicture(from input: MediaInput, conversion: (Int?) throws -> Conversion?) async throws -> Int? {
        guard let full = try conversion(nil), full.encodesVideo, let stored = full.video?.size,
            Double(stored.width) * Double(stored.height) > Double(Self.easyPixels), case .file = input
        else { return nil }
        for height in Self.heights.dropLast() {
            guard let smaller = try conversion(height), try await keepsUp(with: smaller, from: input) else { continue }
            return smaller == full ? nil : height
        }
        return Self.heights.last
    }

    private func keepsUp(with conversion: Conversion, from input: MediaInput) async throws -> Bool {
        guard let video = conversion.video, let size = conversion.size else { return true }
        let work = "\(video.codec ?? "") \(video.size ?? size) \(video.pixelFormat ?? "") \(video.isHDR) \(size)"
        let key = "\(work) \(Int(clamping: video.frameRate ?? 0))"
        if let known = verdicts.withLock({ $0[key] }) { return known }
        // Films open on black, which is no work.
        let start = conversion.readsFromStart ? 0 : ((conversion.duration ?? 0) / 5).rounded(.down)
        let call = FFmpegCall(conversion, from: start, encoder: try await best())
        let command =
            call.reading + ["-noaccurate_seek"] + input.arguments + call.streams + ["-t", "\(Self.trialSeconds)"]
        let verdict = await trial(command, input, .seconds(Self.trialSeconds))
        try Task.checkCancellation()
        verdicts.withLock { $0[key] = verdict }
        return verdict
    }

    @Sendable private static func run(_ arguments: [String], input: MediaInput?, limit: Duration) async -> Bool {
        defer { withExtendedLifetime(input) {} }
        let command = ["ffmpeg", "-nostdin", "-v", "error"] + arguments + ["-f", "null", "-"]
        return await attempt("A trial of encoding") { try await ChildProcess.run(command, timeout: limit) } != nil
    }
}
