import CGStreamer
import HearthBase
import MediaModel

/// An encoder that is a GStreamer element, which is how graphics hardware is reached.
final class ElementEncoder: VideoEncoder {
    /// VA-API (Intel, AMD), NVENC and V4L2 (Raspberry Pi), in the order in which they are tried.
    static let hardware = ["vah264enc", "vah264lpenc", "vaapih264enc", "nvh264enc", "v4l2h264enc"]

    /// What makes each element answer at once and leave keyframes to the caller, and the unit of its `bitrate`.
    private static let elements: [String: (settings: String, bitsPerUnit: Int)] = [
        "vah264enc": ("b-frames=0 key-int-max=1024 rate-control=vbr", 1_000),
        "vah264lpenc": ("b-frames=0 key-int-max=1024", 1_000),
        "vaapih264enc": ("max-bframes=0 keyframe-period=1024 rate-control=vbr", 1_000),
        "nvh264enc": ("zerolatency=true gop-size=-1 preset=low-latency-hq rc-mode=vbr", 1_000),
        "v4l2h264enc": ("extra-controls=controls,h264_i_frame_period=1024 ! video/x-h264,level=(string)4", 1),
        "openh264enc": ("usage-type=screen gop-size=1024 rate-control=bitrate scene-change-detection=false", 1),
    ]

    private let pipeline: MediaPipeline
    private let source: AppSource
    private let encoder: MediaElement
    private let sink: AppSink
    private let name: String
    private let bitsPerUnit: Int
    private var bitsPerSecond = 0
    private var frameCount = 0

    init(_ name: String, for picture: Picture) throws {
        guard let element = Self.elements[name] else {
            let names = (["x264"] + Self.elements.keys.sorted()).joined(separator: ", ")
            throw Failure(.invalid, "No encoder is called \(name).", hint: "The encoders are: \(names).")
        }
        guard GStreamer.hasElement(name) else {
            throw Failure(
                .unsupported, "\(name) is not available here.", hint: "Install its GStreamer plugin and driver.")
        }
        self.name = name
        bitsPerUnit = element.bitsPerUnit
        pipeline = try MediaPipeline(
            """
            appsrc name=pictures is-live=true format=time \
            caps=video/x-raw,format=I420,colorimetry=bt601,framerate=60/1,width=\(picture.width),height=\(picture.height) \
            ! videoconvert ! \(name) name=encoder \(element.settings) ! video/x-h264,profile={constrained-baseline,baseline} \
            ! h264parse config-interval=-1 ! video/x-h264,stream-format=byte-stream,alignment=au \
            ! appsink name=frames sync=false async=false
            """)
        source = try pipeline.element.child("pictures", as: AppSource.self)
        encoder = try pipeline.element.child("encoder")
        sink = try pipeline.element.child("frames", as: AppSink.self)
    }

    func encode(_ picture: Picture, _ request: EncodingRequest) throws -> VideoFrame {
        // Some elements restart at a change of rate, so small ones are left out.
        if abs(request.bitsPerSecond - bitsPerSecond) > bitsPerSecond / 5, encoder.hasProperty("bitrate") {
            bitsPerSecond = request.bitsPerSecond
            encoder.set("bitrate", bitsPerSecond / bitsPerUnit)
        }
        if frameCount == 0 {
            pipeline.element.setState(.playing)
        } else if request.isKeyframe, let output = encoder.pad("src") {
            let demand = gst_structure_from_string("GstForceKeyUnit, all-headers=(boolean)true", nil)
            gst_pad_send_event(output.pointer(), gst_event_new_custom(GST_EVENT_CUSTOM_UPSTREAM, demand))
        }
        source.push(picture.bytes, timestamp: .seconds(frameCount) / 60, duration: .seconds(1) / 60)
        frameCount += 1
        guard let bytes = sink.pull(timeout: .seconds(2), { $0.buffer.bytes }) else {
            throw Failure(.unsupported, "\(name) returned no frame.")
        }
        return VideoFrame(byteStream: bytes)
    }
}
