import CGStreamer
import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Asks the player's thread to look at its pipelines again. Any thread may call it.
typealias Wake = @Sendable () -> Void

/// A pipeline whose messages wait for the player's thread.
final class WatchedPipeline {
    private final class Mailbox: Sendable {
        let messages = Mutex<[BusMessage]>([])
    }

    private let pipeline: MediaPipeline
    private let mailbox = Mailbox()

    var element: MediaElement { pipeline.element }

    init(_ description: String, wake: @escaping Wake) throws {
        WebSource.register()
        pipeline = try MediaPipeline(description) { [mailbox] message in
            mailbox.messages.withLock { $0.append(message) }
            wake()
        }
    }

    func takeMessages() -> [BusMessage] { mailbox.messages.withLock { exchange(&$0, with: []) } }

    /// What the pipeline and its source know of the stream, apart from its sound.
    func update(_ details: inout StreamDetails, from resource: WebResource?) {
        let query = gst_query_new_seeking(GST_FORMAT_TIME)
        defer { gst_query_unref(query) }
        var canSeek: gboolean = 0
        if gst_element_query(element.pointer(), query) != 0 { gst_query_parse_seeking(query, nil, &canSeek, nil, nil) }
        details.canSeek = canSeek != 0

        // Without an index the duration is an estimate that wavers, and each change would be an event.
        if let seconds = element.duration?.inSeconds, seconds > 0, abs(seconds - (details.duration ?? -2)) > 1 {
            details.duration = seconds
        }
        details.isOpenEnded = !details.canSeek && (resource?.length == nil || details.duration == nil)
        details.isBroadcast = resource?.isBroadcast == true
        if let kilobits = resource?.headers["icy-br"].flatMap({ UInt16($0) }) {
            details.bitRate = Int(kilobits) * 1000
        } else if let length = resource?.length, let duration = details.duration {
            // The length of an HLS or DASH manifest says nothing.
            let rate = Int(clamping: Double(length) * 8 / duration)
            details.bitRate = (8_000...Int(Int32.max)).contains(rate) ? rate : 0
        }
    }
}

extension StreamDetails {
    /// - Parameter format: Of the decoded sound.
    mutating func note(format: MediaFormat) {
        sampleRate = format.integer("rate") ?? 0
        // Such as S24_32LE. A lossy codec's samples have no depth of their own.
        bitDepth = isLossless ? format.fields["format"].flatMap { Int($0.dropFirst().prefix { $0.isNumber }) } ?? 0 : 16
    }

    mutating func note(tags: [String: String]) {
        guard let name = tags["audio-codec"] else { return }
        codec = name
        isLossless = ["FLAC", "Lossless", "PCM", "Wavpack"].contains { name.firstRange(of: $0) != nil }
    }
}

extension Failure {
    /// A pipeline's error in a listener's words.
    init(playing error: GStreamer.Failure, detail: String) {
        let text = (error.description + detail).lowercased()
        if ["missing a plug-in", "missing decoder", "no suitable plugins"].contains(where: {
            text.firstRange(of: $0) != nil
        }) {
            let codec = detail.firstRange(of: "Missing decoder: ").map {
                detail[$0.upperBound...].prefix { $0 != "(" && $0 != "\n" }
            }
            self.init(
                .unsupported, "No decoder is installed for \(codec?.trimmed ?? "this format").",
                hint: "Install more GStreamer plugins, or convert the file.")
        } else if text.firstRange(of: "could not determine type") != nil {
            self.init(.unsupported, "It is in no format that the player knows.")
        } else {
            self.init(.refused, error.description)
        }
    }
}
