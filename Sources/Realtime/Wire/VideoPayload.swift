import MediaModel

/// Video in RTP, whichever its codec.
enum VideoPayload {
    /// With every header, a packet stays under the 1,280 bytes that any tunnel carries.
    static let maximumSize = 1_180

    /// - Parameter sentUnits: How many of the frame's units have left already.
    static func split(_ frame: VideoFrame, after sentUnits: Int = 0) -> [ArraySlice<UInt8>] {
        switch frame.codec {
        case .h264: H264Payload.split(frame.units.dropFirst(sentUnits), maximumSize: maximumSize)
        case .vp8: VP8Payload.split(frame.byteStream, maximumSize: maximumSize)
        }
    }

    static func startsKeyframe(_ payload: ArraySlice<UInt8>, codec: VideoCodec, needsParameters: Bool) -> Bool {
        switch codec {
        case .h264: H264Payload.startsKeyframe(payload, needsParameters: needsParameters)
        case .vp8: VP8Payload.startsKeyframe(payload)
        }
    }
}
