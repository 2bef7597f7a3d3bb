import CGStreamer
import Synchronization

/// Watches a decoder's pipeline from its streaming threads, for what GStreamer does not report.
final class StreamInspector: Sendable {
    enum Content { case sound, picture, neither }

    private struct State {
        /// Nil once it has been taken.
        var head: [UInt8]? = []
        var edit: EditList?
        var found = Content.neither
        var hasAllStreams = false
        var stampsEarly = false
        var lastPacketEnd: Duration?
    }

    /// Room for a cover picture or the index of a long MP4 file.
    private static let headLimit = 16 << 20

    private let state = Mutex(State())
    private let fetched: MediaPad?

    /// What the file holds, once `decodebin` knows.
    var content: Content? { state.withLock { $0.hasAllStreams ? $0.found : nil } }
    /// How far an MP4 file's packets have reached. Its last one is stated to be shorter than it decodes.
    var lastPacketEnd: Duration? { state.withLock { $0.lastPacketEnd } }

    /// Whether each buffer of sound bears the time of the one before.
    var stampsEarly: Bool { state.withLock { $0.stampsEarly } }

    init(source: MediaElement) {
        fetched = source.pad("src")
        fetched?.probeWritableBuffers(if: { [weak self] in self?.wantsHead == true }) { [weak self] bytes, _ in
            let isMovie = bytes.dropFirst(4).starts(with: "moov".utf8)
            let edit = isMovie ? EditList(takingFrom: bytes) : nil
            let copy = Array(bytes)
            if isMovie { EncoderPadding.hideMarks(in: bytes) }
            self?.state.withLock { state in
                state.head?.append(contentsOf: copy)
                state.edit = edit ?? state.edit
            }
        }
    }

    /// Links the first sound that a `decodebin` finds to `input`, and again whenever a stream such as Ogg radio
    /// starts afresh.
    func follow(_ decoder: MediaElement, linkingTo input: MediaPad, wake: @escaping Wake) {
        LightDecoders.prefer(in: decoder)
        decoder.connect("pad-added") { [weak self] arguments in
            guard let pad = arguments.first?.object(as: MediaPad.self), let kind = pad.format?.name else { return }
            let isLinked = kind == "audio/x-raw" && gst_pad_link(pad.pointer(), input.pointer()) == GST_PAD_LINK_OK
            self?.state.withLock { state in
                if isLinked, state.found == .neither { state.found = .sound }
                if kind.hasPrefix("video/") { state.found = .picture }
            }
        }
        decoder.connect("no-more-pads") { [weak self] _ in
            self?.state.withLock { $0.hasAllStreams = true }
            wake()
        }
        decoder.connect("element-added") { [weak self] arguments in
            guard let element = arguments.first?.object(as: MediaElement.self) else { return }
            if LightDecoders.stampsEarly(element) { self?.state.withLock { $0.stampsEarly = true } }
            if element.typeName == "GstQTDemux" { self?.followPackets(of: element) }
        }
    }

    /// What has been fetched so far. Nothing more is kept after this.
    func takeHead() -> [UInt8] { state.withLock { $0.head.take() ?? [] } }

    /// What the encoder added, if the file says. It takes the head.
    func takePadding(atRate rate: Int) -> EncoderPadding? {
        EncoderPadding(head: takeHead()) ?? state.withLock { $0.edit }?.padding(atRate: rate)
    }

    private var wantsHead: Bool { state.withLock { ($0.head?.count ?? .max) < Self.headLimit } }

    private func followPackets(of demuxer: MediaElement) {
        demuxer.connect("pad-added") { [weak self] arguments in
            guard let pad = arguments.first?.object(as: MediaPad.self), pad.format?.name == "audio/mpeg" else { return }
            pad.probeBuffers { [weak self] packet in
                guard let start = packet.timestamp, let duration = packet.duration else { return true }
                self?.state.withLock { $0.lastPacketEnd = start + duration }
                return true
            }
        }
    }
}
