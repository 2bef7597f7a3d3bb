import HearthBase
import HearthNet
import MediaModel
import MediaReading

/// Subtitle files, served as SRT in UTF-8 whatever they were saved as.
package enum Subtitles {
    /// The subtitles with `\n` line endings. An encoding that had to be guessed is logged.
    package static func srt(_ bytes: [UInt8], named name: String) async throws -> String {
        let file = try await computing(size: bytes.count) { TextFile(bytes) }
        if let advice = file.encodingAdvice(about: name.fileName) { Log.noteOnce(advice) }
        let text = String(decoding: file.utf8, as: UTF8.self)
        guard let format = otherFormat(of: text) else { return text }
        // Since ffmpeg 6, a plain "-" is another protocol than `pipe`.
        let command = [
            "ffmpeg", "-v", "error", "-protocol_whitelist", "pipe", "-f", format, "-i", "pipe:0", "-f", "srt", "pipe:1",
        ]
        let converted = try await ChildProcess.run(command, input: file.utf8, timeout: .seconds(20))
        return try await computing(size: converted.count) {
            SubtitleCue.srt(SubtitleCue.all(in: String(decoding: converted, as: UTF8.self)).map(\.unstyled))
        }
    }

    package static func srt(of file: OpenFile, named name: String) async throws -> String {
        try await srt(file.disk.run { try TextFile.contents(of: file, named: name) }, named: name)
    }

    /// ffmpeg's name for the format, unless it is SRT. Files are often misnamed, so this goes by their first line.
    private static func otherFormat(of text: String) -> String? {
        let start = text.prefix(200).drop { $0.isWhitespace || $0 == "\u{FEFF}" }.lowercased()
        return start.hasPrefix("webvtt") ? "webvtt" : start.hasPrefix("[script info]") ? "ass" : nil
    }
}
