import CGStreamer

/// A borrowed buffer, valid only during the callback that shows it.
package struct MediaBuffer {
    package let raw: UnsafeMutablePointer<GstBuffer>

    package var timestamp: Duration? { Duration(clockTime: raw.pointee.pts) }
    package var duration: Duration? { Duration(clockTime: raw.pointee.duration) }
    package var bytes: [UInt8] { withBytes { Array($0) } }

    package func withBytes<Result>(_ body: (UnsafeRawBufferPointer) -> Result) -> Result {
        var map = GstMapInfo()
        guard gst_buffer_map(raw, &map, GST_MAP_READ) != 0 else { return body(.init(start: nil, count: 0)) }
        defer { gst_buffer_unmap(raw, &map) }
        return body(.init(start: map.data, count: Int(map.size)))
    }
}

/// The first structure of some caps, such as `audio/x-raw` with its `rate`.
package struct MediaFormat: Sendable, Equatable {
    package let name: String
    package let fields: [String: String]

    init?(_ caps: UnsafeMutablePointer<GstCaps>?) {
        guard let caps, gst_caps_get_size(caps) > 0, let structure = gst_caps_get_structure(caps, 0) else { return nil }
        name = String(cString: gst_structure_get_name(structure))
        var fields: [String: String] = [:]
        for index in 0..<gst_structure_n_fields(structure) {
            guard let field = gst_structure_nth_field_name(structure, guint(index)),
                let value = gst_structure_get_value(structure, field)
            else { continue }
            fields[String(cString: field)] = MediaValue(raw: value).text
        }
        self.fields = fields
    }

    package func integer(_ field: String) -> Int? { fields[field].flatMap { Int($0) } }
}

/// An `appsrc`: bytes from Swift into a pipeline.
package final class AppSource: MediaElement, @unchecked Sendable {
    /// Queues a copy of `bytes`; false once the pipeline has stopped.
    @discardableResult
    package func push(_ bytes: [UInt8], timestamp: Duration? = nil, duration: Duration? = nil) -> Bool {
        bytes.withUnsafeBytes { push($0, timestamp: timestamp, duration: duration) }
    }

    @discardableResult
    package func push(_ bytes: UnsafeRawBufferPointer, timestamp: Duration? = nil, duration: Duration? = nil) -> Bool {
        guard let buffer = gst_buffer_new_memdup(bytes.baseAddress, gsize(bytes.count)) else { return false }
        buffer.pointee.pts = timestamp?.clockTime ?? .max
        buffer.pointee.duration = duration?.clockTime ?? .max
        return gst_app_src_push_buffer(pointer(), buffer) == GST_FLOW_OK
    }

    /// Calls `handler` on the streaming thread whenever the queue has run empty.
    package func onNeedData(_ handler: @escaping @Sendable () -> Void) { connect("need-data") { _ in handler() } }

    package func endStream() { gst_app_src_end_of_stream(pointer()) }
}

/// An `appsink`: buffers from a pipeline into Swift.
package final class AppSink: MediaElement, @unchecked Sendable {
    /// A buffer with its format, valid only during the callback that shows it.
    package struct Sample {
        package let buffer: MediaBuffer
        fileprivate let caps: UnsafeMutablePointer<GstCaps>?
        package var format: MediaFormat? { MediaFormat(caps) }
        /// The format as text, from which it can be made again.
        package var capsText: String { caps.flatMap { String(taking: gst_caps_to_string($0)) } ?? "" }
    }

    private typealias Handler = @Sendable (Sample) -> Void

    /// Calls `handler` on the streaming thread for each buffer.
    package func onSample(_ handler: @escaping @Sendable (Sample) -> Void) {
        var callbacks = GstAppSinkCallbacks()
        callbacks.new_sample = { sink, box in
            AppSink.read(gst_app_sink_pull_sample(sink)) { CallbackBox<Handler>.handler(at: box)?($0) }
            return GST_FLOW_OK
        }
        gst_app_sink_set_callbacks(pointer(), &callbacks, CallbackBox<Handler>.retain(handler)) {
            releaseCallbackBox($0)
        }
    }

    /// Blocks the thread until the next buffer; nil after `timeout` or at the end of the stream.
    package func pull<Result>(timeout: Duration, _ body: (Sample) -> Result) -> Result? {
        Self.read(gst_app_sink_try_pull_sample(pointer(), timeout.clockTime), body)
    }

    @discardableResult
    private static func read<Result>(_ sample: OpaquePointer?, _ body: (Sample) -> Result) -> Result? {
        guard let sample else { return nil }
        defer { gst_sample_unref(sample) }
        return gst_sample_get_buffer(sample).map {
            body(Sample(buffer: .init(raw: $0), caps: gst_sample_get_caps(sample)))
        }
    }
}
