import CScreen
import FoundationEssentials
import HearthBase
import MediaModel

/// Decodes H.264 and VP8, whichever the last keyframe was in. It owns libavcodec's handle, and is used by one thread.
final class VideoDecoder {
    private var open: (handle: OpaquePointer, codec: VideoCodec)?
    private var needsKeyframe = true
    /// How many units it has had of a frame that is not whole yet.
    private var earlyUnits = 0
    /// What came of those. They may be the whole frame, if its sender does not mark the end.
    private var lastResult = HC_FRAME_DAMAGED

    deinit { close() }

    static func checkInstalled() throws {
        guard hc_decoder_new(false, 1).map(hc_decoder_free) != nil else {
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

    /// Decodes the slices so far of the next frame, which must be no keyframe. Returns its picture, and how many rows of
    /// that are finished.
    func decode(beginning: VideoFrame) -> (picture: hc_picture, rows: Int32)? {
        needsKeyframe = needsKeyframe || feed(beginning) == HC_FRAME_DAMAGED
        guard let open, !needsKeyframe, lastResult == HC_FRAME_UNFINISHED else { return nil }
        var picture = hc_picture()
        let rows = hc_decoder_beginning(open.handle, &picture)
        return (picture, rows)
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
            let handle = hc_decoder_new(codec == .vp8, Int32(min(ProcessInfo.processInfo.activeProcessorCount, 8)))
            open = handle.map { ($0, codec) }
        } else if let open, needsKeyframe || earlyUnits > 0 {
            hc_decoder_reset(open.handle)
        }
        needsKeyframe = false
        earlyUnits = 0
    }

    private func close() { open.take().map { hc_decoder_free($0.handle) } }
}
