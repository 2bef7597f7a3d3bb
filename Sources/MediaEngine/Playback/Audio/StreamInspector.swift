import CGStreamer
import HearthNet
import Synchronization

/// Watches a decoder's pipeline from its streaming threads, for what GStreamer does not report.
final class StreamInspector: Sendable {
    private struct State {
        /// Nil once it has been taken.
        var head: [UInt8]? = []
        var edit: EditList?
        var hasPicture = false
        var hasSound = false
        var hasAllStreams = false
        var format: MediaFormat?
        var lastPacketEnd: Duration?
    }

    /// Room for a cover picture or the index of a long MP4 file.
    private static let headLimit = 16 << 20

    private let state = Mutex(State())
    private let fetched: MediaPad?

    var hasPicture: Bool { state.withLock { $0.hasPicture } }
    /// Whether it is known what the file holds.
    var hasAllStreams: Bool { state.withLock { $0.hasAllStreams } }
    var hasSound: Bool { state.withLock { $0.hasSound } }
    /// The decoded sound, before any conversion.
    var format: MediaFormat? { state.withLock { $0.format } }
    /// How far an MP4 file's packets have reached. Its last one is stated to be shorter than it decodes.
    var lastPacketEnd: Duration? { state.withLock { $0.lastPacketEnd } }

    /// Also links the first sound that `decoder` finds to `input`, and again whenever a stream such as Ogg radio
    /// starts afresh.
    init(source: MediaElement, decoder: MediaElement, input: MediaPad, wake: @escaping Wake) {
        fetched = source.pad("src")
        fetched?.probeWritableBuffers(if: { [weak self] in self?.wantsHead == true }) { [weak self] bytes, _ in
            let isMovie = bytes.dropFirst(4).starts(with: "moov".utf8)
            let (edit, copy) = (isMovie ? EditList(takingFrom: bytes) : nil, Array(bytes))
            self?.state.withLock { state in
                state.head?.append(contentsOf: copy)
                state.edit = edit ?? state.edit
            }
        }
        decoder.connect("pad-added") { [weak self] arguments in
            guard let pad = arguments.first?.object(as: MediaPad.self), let format = pad.format else { return }
            let isLinked =
                format.name == "audio/x-raw" && gst_pad_link(pad.pointer(), input.pointer()) == GST_PAD_LINK_OK
            self?.state.withLock { state in
                if isLinked { (state.hasSound, state.format) = (true, format) }
                if format.name.hasPrefix("video/") { state.hasPicture = true }
            }
        }
        decoder.connect("no-more-pads") { [weak self] _ in
            self?.state.withLock { $0.hasAllStreams = true }
            wake()
        }
        decoder.connect("element-added") { [weak self] arguments in
            guard let element = arguments.first?.object(as: MediaElement.self), element.typeName == "GstQTDemux" else {
                return
            }
            element.connect("pad-added") { [weak self] arguments in
                guard let pad = arguments.first?.object(as: MediaPad.self), pad.format?.name == "audio/mpeg" else {
                    return
                }
                self?.followPackets(on: pad)
            }
        }
    }

    /// What has been fetched so far. Nothing more is kept after this.
    func takeHead() -> [UInt8] { state.withLock { $0.head.take() ?? [] } }

    /// What the encoder added, if the file says. It takes the head.
    func takePadding() -> EncoderPadding? {
        let head = takeHead()
        let (edit, rate) = state.withLock { ($0.edit, $0.format?.integer("rate")) }
        return EncoderPadding(head: head) ?? rate.flatMap { edit?.padding(atRate: $0) }
    }

    private var wantsHead: Bool { state.withLock { $0.head?.count ?? .max < Self.headLimit } }

    private func followPackets(on pad: MediaPad) {
        pad.probeBuffers { [weak self] packet in
            guard let start = packet.timestamp, let duration = packet.duration else { return true }
            self?.state.withLock { $0.lastPacketEnd = start + duration }
            return true
        }
    }
}
