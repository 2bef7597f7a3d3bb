import HearthBase
import MediaModel

/// Fills in the details of videos, which are listed before anything is known of them.
package enum StreamProbe {
    /// The extension that each container has when it holds only sound.
    private static let soundForms = [
        "mov": "m4a", "matroska": "mka", "asf": "wma", "ogg": "oga", "rm": "ra", "libopenmpt": "xm",
    ]

    package static func isNeeded(for type: MediaType) -> Bool { type.kind == .video }

    /// `details` with what the probe found. Throws `Failure.notMedia` if it makes no sense of the file.
    ///
    /// `soundForm` is set for a file that is named as a video and has no picture, such as a podcast in MP4.
    package static func complete(_ details: MediaDetails, of file: OpenFile, by probe: MediaProbe) async throws
        -> (details: MediaDetails, soundForm: String?)
    {
        let report = try await probe.report(on: .file(file), withTimeline: false)
        let info = report.info
        guard !info.streams.isEmpty else { throw Failure.notMedia }
        var details = details
        details.subtitleStreams = info.streams.filter(\.isText)
        details.milliseconds = info.duration.map { Int(clamping: $0 * 1000) }
        details.bitsPerSecond = report.bitsPerSecond
        details.sampleRate = info.audio?.sampleRate
        details.channels = info.audio?.channels
        details.width = info.video?.width
        details.height = info.video?.height
        details.title = info.title
        return (details, info.video == nil && info.audio != nil ? info.container.flatMap { soundForms[$0] } : nil)
    }

    /// The titles to show for some videos: each one's own, unless its name says more or two would look alike.
    package static func titles(ofFiles files: [(path: String, embedded: String?)]) -> [String?] {
        let wanted = files.map { file in
            let name = VideoName(file.path.fileStem)
            return name.episode == nil && name.year == nil ? file.embedded : nil
        }
        let stems = Dictionary(grouping: zip(files, wanted)) { $1 ?? $0.path.fileStem }
            .mapValues { Set($0.map(\.0.path.fileStem)) }
        return wanted.map { title in title.flatMap { stems[$0]?.count == 1 ? $0 : nil } }
    }
}
