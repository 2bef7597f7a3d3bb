import CScreen
import HearthBase
import MediaModel

/// Decodes H.264 and VP8, whichever the last keyframe was in. It owns libavcodec's handle, and is used by one thread.
final class VideoDecoder {
    typealias RowsHandler = (UnsafePointer<hc_picture>?, _ rows: Int32) -> Void

    private let onRows: RowsHandler?
    private var open: (handle: OpaquePointer, codec: VideoCodec)?
    private var needsKeyframe = true
    /// How many units it has had of a frame that is not whole yet.
    private var earlyUnits = 0
    /// What came of those. They may be the whole frame, if its sender does not mark the end.
    private var lastResult = HC_FRAME_DAMAGED

    /// - Parameter onRows: Told each time that more rows of a picture are finished.
    init(onRows: RowsHandler? = nil) { self.onRows = onRows }

    deinit { close() }

    static func checkInstalled() throws {
        guard hc_decoder_new(false, nil, nil).map(hc_decoder_free) != nil else {
            throw Failure(
                .system, "Decoding a screen needs libavcodec and libyuv.", hint: "Install ffmpeg and libyuv0.")
        }
    }

    /// The last good picture, until the next call. Its width is 0 before the first.
    var picture: hc_picture { open.map { hc_decoder_picture($0.handle) } ?? hc_picture() }

    /// False if the frame is damaged, or follows a damaged one. Then only a keyframe helps.
    func decode(_ frame: VideoFrame) -> Bool {
        if frame.isKeyframe { start(frame.codec) }
        defer { earlyUnits = 0 }
        needsKeyframe = needsKeyframe || feed(frame) != HC_FRAME_WHOLE
        return !needsKeyframe
    }

    /// Decodes the slices so far of the next frame, which must be no keyframe.
    func decode(beginning: VideoFrame) {
        needsKeyframe = needsKeyframe || feed(beginning) == HC_FRAME_DAMAGED
    }

    /// For after frames have been left out.
    func awaitKeyframe() { needsKeyframe = true }

    /// Gives libavcodec the units that it has not had.
    private func feed(_ frame: VideoFrame) -> hc_decoding {
        guard let open, open.codec == frame.codec else { return HC_FRAME_DAMAGED }
        guard frame.units.count > earlyUnits else { return lastResult }
        let bytes = VideoFrame(units: Array(frame.units.dropFirst(earlyUnits)), codec: frame.codec).byteStream
        earlyUnits = frame.units.count
        lastResult = hc_decode(open.handle, bytes, bytes.count)
        return lastResult
    }

    private func start(_ codec: VideoCodec) {
        if open?.codec != codec {
            close()
            let handle = hc_decoder_new(
                codec == .vp8,
                { context, picture, rows in
                    guard let context else { return }
                    Unmanaged<VideoDecoder>.fromOpaque(context).takeUnretainedValue().onRows?(picture, rows)
                }, Unmanaged.passUnretained(self).toOpaque())
            open = handle.map { ($0, codec) }
        } else if let open, needsKeyframe || earlyUnits > 0 {
            hc_decoder_reset(open.handle)
        }
        needsKeyframe = false
        earlyUnits = 0
    }

    private func close() { open.take().map { hc_decoder_free($0.handle) } }
}
