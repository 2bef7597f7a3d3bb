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
    /// Takes the frame so far after each slice but its last, from an encoder that tells. It is not called for keyframes.
    var onBeginning: (VideoFrame) -> Void = { _ in }
}

/// Turns a picture of one size into VP8, or H.264 in constrained baseline, before it returns. It is used by one thread.
protocol VideoEncoder: AnyObject {
    func encode(_ picture: Picture, _ request: EncodingRequest) throws -> VideoFrame
}

/// Which encoder to use.
package struct EncoderChoice: Sendable {
    /// `x264`, `libvpx`, or the name of a GStreamer element.
    package let name: String

    static let software = EncoderChoice(name: "x264")
    static let vp8 = EncoderChoice(name: "libvpx")

    var isElement: Bool { ![Self.software.name, Self.vp8.name].contains(name) }

    /// The encoder called `name`; or with none, the first hardware encoder that passes a trial, and else x264.
    package static func find(named name: String?) async throws -> EncoderChoice {
        try await callLibrary("The encoder", within: .seconds(60)) {
            guard name != vp8.name else {
                throw Failure(.invalid, "--encoder chooses among H.264's.", hint: "VP8 is made for whoever needs it.")
            }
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
        switch name {
        case Self.software.name: try X264Encoder(for: picture)
        case Self.vp8.name: try VP8Encoder(for: picture)
        default: try ElementEncoder(name, for: picture)
        }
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
