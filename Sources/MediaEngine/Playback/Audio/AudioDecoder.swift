import HearthBase
import MediaModel

/// Fetches and decodes one track, as fast as it is read, without the encoder's padding.
final class AudioDecoder {
    private enum Stage { case opening, seeking, flowing }

    /// An exact seek reads a file without an index from its start, which is too slow above this size.
    private static let exactSeekLimit = 64 << 20
    private static let silent = Failure(.unsupported, "It holds no sound that can be played.")

    let item: PlayerItem
    private(set) var details = StreamDetails()
    private(set) var streamTitle: String?
    /// Set once there is nothing more to read.
    private(set) var outcome: PlaybackOutcome?
    /// Where the next sound begins, in seconds.
    private(set) var time: Double

    private let context: PlaybackContext
    private let reader = WebReader()
    private let connecting: Task<Void, Never>
    /// Nil until the server has answered.
    private var decoding: DecodingPipeline?
    private var stage = Stage.opening
    /// What `outcome` will be when the sound that is still queued has been read.
    private var ending: PlaybackOutcome?
    private var ahead: Sound?

    init(_ item: PlayerItem, from start: Double, context: PlaybackContext) {
        self.item = item
        time = start
        self.context = context
        reader.url = item.url
        reader.act(for: item.namedBy)
        connecting = Task { [reader, wake = context.wake] in
            await reader.open()
            wake()
        }
    }

    deinit { connecting.cancel() }

    /// Takes in the news of the server and the pipeline.
    func poll() {
        guard ending == nil else { return }
        do {
            if decoding == nil, try reader.isOpen() { decoding = try DecodingPipeline(reader, context: context) }
        } catch {
            ending = .failed(Failure(error))
        }
        guard let decoding else { return }
        for message in decoding.pipeline.takeMessages() where ending == nil { hear(message, from: decoding) }
        switch (stage, decoding.inspector.content) {
        case (.opening, .picture): ending = .hasPicture
        case (.opening, .neither): ending = decoding.isText ? .isText : .failed(Self.silent)
        case (.flowing, _):
            decoding.pipeline.update(&details, from: reader.resource)
            decoding.format.map { details.note(format: $0) }
        default: break
        }
    }

    /// The next sound, if any is ready, without taking it.
    func peek() -> Sound? {
        guard ahead == nil, outcome == nil else { return ahead }
        if stage == .flowing { ahead = decoding?.pull(at: time) }
        if ahead == nil { outcome = ending == .ended && time == 0 ? .failed(Self.silent) : ending }
        return ahead
    }

    func advance() {
        if let sound = ahead.take() { time += Double(sound.frames) / Double(sound.shape.rate) }
    }

    private func hear(_ message: BusMessage, from decoding: DecodingPipeline) {
        switch message {
        case .asyncDone where stage != .flowing && decoding.inspector.content != .picture:
            stage = stage == .opening && seekToStart(of: decoding) ? .seeking : .flowing
            if stage == .flowing { decoding.pipeline.element.setState(.playing) }
        case .endOfStream: ending = .ended
        case .error(let error, _, let detail):
            ending = decoding.isText ? .isText : .failed(Failure(playing: error, detail: detail))
        case .tags(let tags):
            details.note(tags: tags)
            guard reader.resource?.isBroadcast == true, let title = tags["title"]?.trimmed.nonEmpty else { return }
            streamTitle = tags["artist"].map { "\($0) - \(title)" } ?? title
        default: break
        }
    }

    /// False if the track plays from its beginning.
    private func seekToStart(of decoding: DecodingPipeline) -> Bool {
        let rate = max(1, decoding.format?.integer("rate") ?? 1)
        decoding.padding = decoding.inspector.takePadding(atRate: rate)
        guard time > 0 else { return false }

        let isExact = (reader.resource?.length ?? 0) < Self.exactSeekLimit
        let target = time + Double(decoding.padding?.leading ?? 0) / Double(rate)
        decoding.pipeline.update(&details, from: reader.resource)
        guard details.canSeek, decoding.pipeline.element.seek(to: .seconds(target), exactly: isExact) else {
            time = 0
            return false
        }
        decoding.knowsExactTime = isExact
        return true
    }
}

extension DecodingPipeline {
    /// For one that has failed: whether it was given text that GStreamer has no use for.
    fileprivate var isText: Bool {
        let head = inspector.takeHead().prefix(1024)
        let isUTF16 = head.starts(with: [0xFF, 0xFE]) || head.starts(with: [0xFE, 0xFF])
        let isManifest = ["#EXT-X-", "<MPD"].contains { head.firstRange(of: Array($0.utf8)) != nil }
        return !head.isEmpty && !isManifest && (isUTF16 || !head.contains { $0 < 0x09 })
    }
}
