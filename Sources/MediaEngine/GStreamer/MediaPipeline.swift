import CGStreamer
import HearthBase

/// A top-level pipeline with its bus. It stops soon after it is freed, on another thread, since that call may hang.
package final class MediaPipeline: Sendable {
    /// The pipeline as an element: its state, position, properties and children.
    package let element: MediaElement
    /// What the bus says, for one reader. It ends when the pipeline is freed.
    package let messages: AsyncStream<BusMessage>
    private let continuation: AsyncStream<BusMessage>.Continuation

    /// Builds a pipeline from `gst-launch` syntax: `playbin`, or a chain of two elements or more.
    ///
    /// Never put outside text in a description: name the element and `set` the property.
    /// - Parameter listener: Gets the messages in place of `messages`, on whichever thread posts them.
    package init(_ description: String, listener: (@Sendable (BusMessage) -> Void)? = nil) throws(GStreamer.Failure) {
        do { try LibraryThreads.checkRoom(for: "GStreamer") } catch { throw .init(error.message) }
        element = try MediaElement.parse { gst_parse_launch_full(description, nil, GST_PARSE_FLAG_FATAL_ERRORS, $0) }
        guard let bus = gst_element_get_bus(element.pointer()) else { throw .init("\"\(description)\" is no pipeline") }
        defer { gst_object_unref(bus) }
        let (messages, continuation) = AsyncStream<BusMessage>.makeStream(bufferingPolicy: .bufferingNewest(1024))
        self.messages = messages
        self.continuation = continuation

        // A synchronous handler needs no GLib main loop. It owns each message that it drops.
        typealias Box = CallbackBox<@Sendable (BusMessage) -> Void>
        gst_bus_set_sync_handler(
            bus,
            { _, message, box in
                if let message, let read = BusMessage(message) { Box.handler(at: box)?(read) }
                gst_message_unref(message)
                return GST_BUS_DROP
            }, Box.retain(listener ?? { continuation.yield($0) }), { releaseCallbackBox($0) })
    }

    deinit {
        LibraryThreads.start(in: "GStreamer") { [element] in element.setState(.null) }
        continuation.finish()
    }
}

/// The bus messages that the product acts on.
package enum BusMessage: Sendable, Equatable {
    case endOfStream
    /// `source` is the failing element's name, and `detail` its text for developers.
    case error(GStreamer.Failure, source: String, detail: String)
    case buffering(percent: Int)
    /// A change of state or a seek has finished.
    case asyncDone
    /// Text tags by GStreamer's names, such as `title` and `artist`.
    case tags([String: String])

    fileprivate init?(_ message: UnsafeMutablePointer<GstMessage>) {
        switch message.pointee.type {
        case GST_MESSAGE_EOS: self = .endOfStream
        case GST_MESSAGE_ASYNC_DONE: self = .asyncDone
        case GST_MESSAGE_TAG: self = .tags(Self.textTags(in: message))
        case GST_MESSAGE_BUFFERING:
            var percent: gint = 0
            gst_message_parse_buffering(message, &percent)
            self = .buffering(percent: Int(percent))
        case GST_MESSAGE_ERROR:
            var error: UnsafeMutablePointer<GError>?
            var debug: UnsafeMutablePointer<CChar>?
            gst_message_parse_error(message, &error, &debug)
            let detail = String(taking: debug) ?? ""
            guard let error else { return nil }
            let source = message.pointee.src.flatMap { String(taking: gst_object_get_name($0)) }
            self = .error(.init(taking: error), source: source ?? "", detail: detail)
        default: return nil
        }
    }

    private static func textTags(in message: UnsafeMutablePointer<GstMessage>) -> [String: String] {
        var list: UnsafeMutablePointer<GstTagList>?
        gst_message_parse_tag(message, &list)
        defer { gst_tag_list_unref(list) }
        var tags: [String: String] = [:]
        for index in 0..<gst_tag_list_n_tags(list) {
            guard let name = gst_tag_list_nth_tag_name(list, guint(index)),
                gst_tag_get_type(name) == g_type_from_name("gchararray"),
                let value = gst_tag_list_get_value_index(list, name, 0)
            else { continue }
            tags[String(cString: name)] = MediaValue(raw: value).text
        }
        return tags
    }
}
