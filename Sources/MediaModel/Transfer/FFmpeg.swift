import HearthBase
import HearthNet

package enum FFmpeg {
    /// Runs ffmpeg and hands on what it writes, for as long as `take` wants more. However this ends, ffmpeg ends too.
    ///
    /// - Parameters:
    ///   - reading: The options that go before the input.
    ///   - output: Those that go after it.
    package static func stream(
        _ input: MediaInput, reading: [String] = [], output: [String], take: ([UInt8]) async throws -> Bool
    ) async throws {
        try await input.guarded { proxy in
            let command = ["ffmpeg", "-nostdin", "-v", "error"] + reading + input.arguments + output + ["pipe:1"]
            let ffmpeg = try ChildProcess(command, confinedTo: proxy)
            defer { ffmpeg.stop() }
            while let bytes = try await ffmpeg.output.read() {
                guard try await take(bytes) else {
                    ffmpeg.stop()
                    _ = try await ffmpeg.status
                    return
                }
            }
            guard try await ffmpeg.status != 0 else { return }
            Log.complain("A conversion failed: \(ffmpeg.errorText)")
            throw Failure(.system, "ffmpeg failed.")
        }
    }
}
