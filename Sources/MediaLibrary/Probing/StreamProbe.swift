import HearthBase
import MediaModel

/// Fills in the details that TagLib cannot tell: those of videos, and of a few kinds of sound.
package enum StreamProbe {
    /// TagLib reads no sound in these.
    private static let bareSound: Set = ["aac", "ac3", "dsf", "mka"]

    package static func isNeeded(for type: MediaType) -> Bool {
        type.kind == .video || bareSound.contains(type.fileExtension)
    }

    /// `details` with what the probe found. Throws `Failure.notMedia` if it makes no sense of the file.
    static func complete(_ details: MediaDetails, of file: OpenFile, type: MediaType, by probe: MediaProbe) async throws
        -> MediaDetails
    {
        // Raw sound has no header that tells its length.
        let report = try await probe.report(on: .file(file), withTimeline: type.kind == .audio)
        let info = report.info
        guard !info.streams.isEmpty else { throw Failure.notMedia }
        var details = details
        details.subtitleStreams = info.streams.filter(\.isText)
        details.milliseconds = info.duration.map { Int(clamping: $0 * 1000) }
        details.bitsPerSecond = report.bitsPerSecond
        details.sampleRate = info.audio?.sampleRate
        details.channels = info.audio?.channels
        if type.kind == .video {
            details.width = info.video?.width
            details.height = info.video?.height
            details.title = info.title
        }
        return details
    }
}
