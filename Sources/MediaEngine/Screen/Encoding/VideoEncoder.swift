import CScreen
import FoundationEssentials
import HearthBase
import MediaModel

/// What one frame should be.
struct EncodingRequest {
    /// Nil if anything may have changed.
    var changes: [hc_rect]?
    var isKeyframe: Bool
    /// An encoder follows one of the two: x264 the quantiser, and hardware the rate.
    var quantiser: Int
    var bitsPerSecond: Int
}

/// Turns a picture of one size into H.264 (constrained baseline) before it returns. It is used by one thread.
protocol VideoEncoder: AnyObject {
    func encode(_ picture: Picture, _ request: EncodingRequest) throws -> VideoFrame
}

/// Which encoder to use.
package struct EncoderChoice: Sendable {
    /// `x264`, or the name of a GStreamer element.
    package let name: String

    static let software = EncoderChoice(name: "x264")

    /// The encoder called `name`; or with none, the first hardware encoder that passes a trial, and else x264.
    package static func find(named name: String?) async throws -> EncoderChoice {
        try await callLibrary("The encoder", within: .seconds(60)) {
            if let name { return try EncoderChoice(name: name).tried() }
            // Without a device there is no point in starting GStreamer.
            let hasDevice = ["/dev/dri", "/dev/nvidia0", "/dev/video11"].contains(where: FileManager.default.fileExists)
            for name in hasDevice ? ElementEncoder.hardware : [] {
                do {
                    return try EncoderChoice(name: name).tried()
                } catch {
                    Log.detail("The encoder \(name) is not used. \(Failure(error))")
                }
            }
            return try software.tried()
        }
    }

    func makeEncoder(for picture: Picture) throws -> any VideoEncoder {
        name == Self.software.name ? try X264Encoder(for: picture) : try ElementEncoder(name, for: picture)
    }

    /// An encoder works if it answers each picture at once, and makes a keyframe when it is asked to.
    private func tried() throws -> EncoderChoice {
        let picture = Picture()
        hc_picture_resize(&picture.raw, 320, 240)
        let encoder = try makeEncoder(for: picture)
        for isKeyframe in [true, false, true] {
            let frame = try encoder.encode(
                picture, .init(isKeyframe: isKeyframe, quantiser: 30, bitsPerSecond: 1_000_000))
            guard frame.isKeyframe == isKeyframe else {
                throw Failure(.unsupported, "\(name) makes no keyframes on request.")
            }
        }
        return self
    }
}

/// The owner of an x264 encoder.
final class X264Encoder: VideoEncoder {
    private let handle: OpaquePointer

    init(for picture: Picture) throws {
        // Up to 1080p one thread is as quick as several, and leaves a core for the desktop.
        let threads = min(picture.width * picture.height / 1_200_000, ProcessInfo.processInfo.activeProcessorCount / 2)
        guard let handle = hc_encoder_new(picture.raw.width, picture.raw.height, Int32(max(1, threads))) else {
            throw Failure(
                .system, "x264 cannot encode a picture of \(picture.width)x\(picture.height).",
                hint: "Check that libx264 is installed.")
        }
        self.handle = handle
    }

    deinit { hc_encoder_free(handle) }

    func encode(_ picture: Picture, _ request: EncodingRequest) throws -> VideoFrame {
        var size = 0
        guard
            let bytes = hc_encode(
                handle, &picture.raw, request.changes, Int32(request.changes?.count ?? 0), Int32(request.quantiser),
                request.isKeyframe, &size)
        else { throw Failure(.system, "x264 failed to encode a frame.") }
        return VideoFrame(byteStream: Array(UnsafeBufferPointer(start: bytes, count: size)))
    }
}
