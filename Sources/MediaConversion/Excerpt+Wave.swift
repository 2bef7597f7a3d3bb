import HearthBase
import MediaModel

extension Excerpt {
    /// It as a WAV file, decoded from the file that holds it.
    func wave(from file: OpenFile) -> WaveBody {
        let header = WaveHeader.bytes(
            sampleRate: sampleRate, channels: channels, bitsPerSample: bitsPerSample, length: size)
        return WaveBody(header: header, frameSize: frameSize) { frame, take in
            // ffmpeg goes to a whole second, which no rounding can miss, and the rest is counted off. It goes one further
            // back, since a lossy codec needs the frames before.
            let seconds = max(0, (firstFrame + frame) / sampleRate - 1)
            var toSkip = (firstFrame + frame - seconds * sampleRate) * frameSize
            let output = ["-map", "0:a:0", "-ar", "\(sampleRate)", "-ac", "\(channels)", "-f", "s\(bitsPerSample)le"]
            try await FFmpeg.stream(.file(file), reading: seconds > 0 ? ["-ss", "\(seconds)"] : [], output: output) {
                chunk in
                let skipped = min(toSkip, chunk.count)
                toSkip -= skipped
                return try await take(skipped == 0 ? chunk : Array(chunk.dropFirst(skipped)))
            }
        }
    }
}
