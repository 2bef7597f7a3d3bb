import CScreen
import FoundationEssentials
import HearthBase
import MediaModel

/// The owner of an x264 encoder.
final class X264Encoder: VideoEncoder {
    /// What has been encoded of one frame.
    private final class Progress {
        var units: [[UInt8]] = []
        let onBeginning: (VideoFrame) -> Void

        init(onBeginning: @escaping (VideoFrame) -> Void) { self.onBeginning = onBeginning }
    }

    /// One slice travels and is decoded while the next is encoded. Each costs a packet, and predicts from no other.
    private static let rowsInASlice = 360

    private let handle: OpaquePointer

    init(for picture: Picture) throws {
        let slices = Int32(clamping: max(1, picture.height / Self.rowsInASlice))
        guard let handle = hc_x264_new(picture.raw.width, picture.raw.height, picture.encoderThreads, slices) else {
            throw Failure(
                .system, "x264 cannot encode a picture of \(picture.width)x\(picture.height).",
                hint: "Check that libx264 is installed.")
        }
        self.handle = handle
    }

    deinit { hc_x264_free(handle) }

    func encode(_ picture: Picture, _ request: EncodingRequest) throws -> VideoFrame {
        let progress = Progress(onBeginning: request.onBeginning)
        let isEncoded = hc_x264_encode(
            handle, &picture.raw, request.changes, Int32(request.changes?.count ?? 0), Int32(request.quantiser),
            request.isKeyframe,
            { context, bytes, size, hasMoreSlices in
                guard let context else { return }
                let progress = Unmanaged<Progress>.fromOpaque(context).takeUnretainedValue()
                progress.units.append(Array(UnsafeBufferPointer(start: bytes, count: size)))
                if hasMoreSlices { progress.onBeginning(VideoFrame(units: progress.units)) }
            }, Unmanaged.passUnretained(progress).toOpaque())
        guard isEncoded else { throw Failure(.system, "x264 failed to encode a frame.") }
        return VideoFrame(units: progress.units)
    }
}

/// The owner of a libvpx encoder.
final class VP8Encoder: VideoEncoder {
    private let handle: OpaquePointer

    init(for picture: Picture) throws {
        guard let handle = hc_vp8_new(picture.raw.width, picture.raw.height, picture.encoderThreads) else {
            throw Failure(.system, "libvpx cannot encode a picture of \(picture.width)x\(picture.height).")
        }
        self.handle = handle
    }

    deinit { hc_vp8_free(handle) }

    func encode(_ picture: Picture, _ request: EncodingRequest) throws -> VideoFrame {
        // VP8's steps are about as coarse at 4 and 40 as H.264's at 16 and 34.
        let quantiser = 4 + 2 * (request.quantiser - QualityControl.quantisers.lowerBound)
        var size = 0
        guard
            let bytes = hc_vp8_encode(
                handle, &picture.raw, request.changes, Int32(request.changes?.count ?? 0), Int32(quantiser),
                request.isKeyframe, &size)
        else { throw Failure(.system, "libvpx failed to encode a frame.") }
        return VideoFrame(units: [Array(UnsafeBufferPointer(start: bytes, count: size))], codec: .vp8)
    }
}

extension Picture {
    /// From 1080p on, encoding and decoding the slices side by side is quicker than doing so in turn.
    fileprivate var encoderThreads: Int32 {
        Int32(clamping: max(1, min(width * height / 1_000_000, ProcessInfo.processInfo.activeProcessorCount)))
    }
}
