import CScreen
import MediaModel
import Testing

@testable import MediaEngine

/// Frames of a grey picture with one white square, which moves.
final class Film {
    let picture = Picture()
    private let encoder: any VideoEncoder
    private(set) var beginnings: [VideoFrame] = []

    init(_ codec: VideoCodec, width: Int32 = 320, height: Int32 = 180) throws {
        #expect(hc_picture_start())
        hc_picture_resize(&picture.raw, width, height)
        encoder = try (codec == .h264 ? EncoderChoice.software : .vp8).makeEncoder(for: picture)
    }

    func frame(squareAt x: Int32, isKeyframe: Bool = false) throws -> VideoFrame {
        let whole = hc_rect(x: 0, y: 0, width: picture.raw.width, height: picture.raw.height)
        for (area, level) in [(whole, UInt8(100)), (hc_rect(x: x, y: whole.height - 32, width: 32, height: 32), 255)] {
            let pixels = [UInt8](repeating: level, count: Int(area.width * area.height * 4))
            hc_picture_fill(&picture.raw, area, pixels, area.width * 4)
        }
        beginnings = []
        return try encoder.encode(
            picture, .init(isKeyframe: isKeyframe, quantiser: 16, bitsPerSecond: 0) { self.beginnings.append($0) })
    }
}

extension VideoDecoder {
    /// Where the white square begins in the last good picture.
    var square: Int? {
        let picture = picture
        guard let luma = picture.planes.0 else { return nil }
        return (0..<Int(picture.width)).first { luma[Int((picture.height - 16) * picture.strides.0) + $0] > 200 }
    }
}
