import CGStreamer
import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Plays a video with its sound and subtitles, or shows a photo. `playbin` keeps them in step.
final class PicturePlayback: Playback {
    /// How long a photo stays when something follows it. The last one stays until it is stopped.
    private static let slideTime = Duration.seconds(8)

    private final class Source: Sendable {
        let reader = Mutex<WebReader?>(nil)
    }

    private(set) var status: PlaybackStatus
    var next: PlayerItem?
    var isPaused: Bool

    private let pipeline: WatchedPipeline
    private let window: PictureWindow
    private let speaker: Speaker?
    private let source = Source()
    private var details = StreamDetails()
    /// Opening and seeking both end with a frame in hand, and until then the position means nothing.
    private var isSettled = false
    private var target: Double?
    private var isBuffering = false
    private var isRunning = false
    private var photoDue: ContinuousClock.Instant?

    init(_ item: PlayerItem, from start: Double, paused: Bool, window: PictureWindow, context: PlaybackContext) throws {
        status = PlaybackStatus(item: item, isFlowing: false, position: start)
        isPaused = paused
        self.window = window
        target = start > 0 ? start : nil
        pipeline = try WatchedPipeline("playbin", wake: context.wake)
        // A video plays without a sound device too; the next line says so.
        speaker = try? Speaker(device: context.options.audioDevice, levels: context.levels)
        if speaker == nil { Log.detail("The picture is shown without sound. \(AudioDevice.missing)") }

        let playbin = pipeline.element
        let tracks = TrackFragment(of: item.url)
        if let place = tracks?.audio { Self.choose(place, ofKind: "audio", in: playbin) }
        if let place = tracks?.subtitles { Self.choose(place, ofKind: "text", in: playbin) }
        let showsText = tracks.map { $0.subtitles != nil || item.subtitleURL != nil } ?? true
        playbin.set("flags", "video+deinterlace" + (showsText ? "+text" : "") + (speaker == nil ? "" : "+audio"))
        // By default a track that is not shown is held in step with the one that is. One with few cues then waits
        // for ever, and so does whoever stops the pipeline.
        playbin.connect("deep-element-added") { arguments in
            let element = arguments.last?.object(as: MediaElement.self)
            if element?.hasProperty("sync-streams") == true { element?.set("sync-streams", false) }
        }
        playbin.set("video-sink", object: try window.makeSink())
        playbin.set("audio-sink", object: speaker?.element)
        let filter = try MediaElement.bin("videoconvert ! videoflip name=flip video-direction=auto")
        let flip = try filter.child("flip")
        playbin.set("video-filter", object: filter)
        playbin.set("uri", WebAddress(item.url)?.description ?? item.url)
        if let subtitles = item.subtitleURL.flatMap({ WebAddress($0) }) { playbin.set("suburi", subtitles.description) }
        playbin.set("subtitle-font-desc", "Sans 18")
        playbin.connect("source-setup") { [source] arguments in
            guard let element = arguments.first?.object(as: MediaElement.self),
                let reader = WebSource.reader(of: element)
            else { return }
            reader.act(for: item.namedBy)
            guard reader.url == WebAddress(item.url)?.description else { return }
            source.reader.withLock { $0 = reader }
            element.pad("src")?.probeBuffers { buffer in
                guard buffer.raw.pointee.offset == 0 else { return true }
                PhotoOrientation.direction(ofJPEG: buffer.bytes).map { flip.set("video-direction", $0) }
                return true
            }
        }
        playbin.setState(.paused)
    }

    deinit { pipeline.element.setState(.null) }

    func set(_ levels: SoundLevels) { speaker?.set(levels) }

    /// Seeks without opening the video again. False if `item` is something else.
    func jump(to time: Double, in item: PlayerItem) -> Bool {
        let isSameVideo = item.url == status.item.url && item.subtitleURL == status.item.subtitleURL
        guard isSameVideo, details.canSeek else { return false }
        status.item = item
        status.position = time
        target = time
        next = nil
        return true
    }

    func step() throws -> PlaybackOutcome? {
        guard window.poll() else { return .dismissed }
        for message in pipeline.takeMessages() {
            switch message {
            case .asyncDone: isSettled = true
            case .buffering(let percent): isBuffering = percent < 100
            case .tags(let tags): details.note(tags: tags)
            case .error(let error, let element, let detail):
                throw element == "speaker" ? Failure(speaker: error) : Failure(playing: error, detail: detail)
            case .endOfStream where target == nil:
                guard isPhoto else { return .ended }
                photoDue = .now + Self.slideTime
            default: break
            }
        }
        if isSettled { follow() }
        let shouldRun = isSettled && !isPaused && !isBuffering
        if exchange(&isRunning, with: shouldRun) != shouldRun {
            pipeline.element.setState(shouldRun ? .playing : .paused)
        }
        status.isFlowing = isSettled && !isBuffering
        return photoDue.map { $0 <= .now && next != nil && !isPaused } == true ? .ended : nil
    }

    private var isPhoto: Bool {
        details.duration == nil && status.position < 0.5 && pipeline.element.get("n-audio") == 0
    }

    /// Each track is chosen as it appears, before anything flows. A switch in a paused pipeline can lock it.
    private static func choose(_ place: Int, ofKind kind: String, in playbin: MediaElement) {
        playbin.connect("\(kind)-changed") { [weak playbin] _ in
            guard let playbin, playbin.get("n-\(kind)") == place + 1, playbin.get("current-\(kind)") != place else {
                return
            }
            hc_playbin_select(playbin.raw, "get-\(kind)-pad", Int32(clamping: place))
        }
    }

    private func follow() {
        pipeline.update(&details, from: source.reader.withLock { $0?.resource })
        status.details = details
        if let time = target.take(), details.canSeek, pipeline.element.seek(to: .seconds(time)) {
            isSettled = false
        } else if let position = pipeline.element.position {
            status.position = position.inSeconds
        }
    }
}
