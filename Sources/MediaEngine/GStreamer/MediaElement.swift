import CGStreamer

/// A GStreamer element or bin.
package class MediaElement: MediaObject, @unchecked Sendable {
    package enum State: UInt32, Sendable {
        case null = 1
        case ready, paused, playing
    }

    /// Makes one element, such as `playbin`.
    package static func make(_ factory: String) throws(GStreamer.Failure) -> Self {
        GStreamer.start()
        guard let element = gst_element_factory_make(factory, nil) else {
            throw .init("GStreamer has no \"\(factory)\" element; install the plugin that provides it")
        }
        return Self(taking: element)
    }

    /// Makes a bin from `gst-launch` syntax, with its unlinked pads exposed.
    ///
    /// Never put outside text in a description: name the element and `set` the property.
    package static func bin(_ description: String) throws(GStreamer.Failure) -> MediaElement {
        try parse { gst_parse_bin_from_description_full(description, 1, nil, GST_PARSE_FLAG_FATAL_ERRORS, $0) }
    }

    static func parse<Element: MediaElement>(
        _ call: (UnsafeMutablePointer<UnsafeMutablePointer<GError>?>) -> UnsafeMutablePointer<GstElement>?
    ) throws(GStreamer.Failure) -> Element {
        GStreamer.start()
        var error: UnsafeMutablePointer<GError>?
        let element = call(&error).map { Element(taking: $0) }
        if let error { throw .init(taking: error) }
        guard let element else { throw .init("the pipeline description is empty") }
        return element
    }

    package var name: String { String(taking: gst_object_get_name(pointer())) ?? "" }

    /// Starts a change of state; false if it failed at once, and then the bus says why.
    ///
    /// Going to `.null` waits for the streaming threads, so never ask for it from one of their callbacks.
    @discardableResult
    package func setState(_ state: State) -> Bool {
        gst_element_set_state(pointer(), GstState(state.rawValue)) != GST_STATE_CHANGE_FAILURE
    }

    package var position: Duration? { query(gst_element_query_position) }
    package var duration: Duration? { query(gst_element_query_duration) }

    /// A flushing seek to `time`; false if the stream cannot seek.
    ///
    /// - Parameter exactly: If false, a file without an index is entered at an estimated place.
    @discardableResult
    package func seek(to time: Duration, exactly: Bool = true) -> Bool {
        let flags = GstSeekFlags(GST_SEEK_FLAG_FLUSH.rawValue | (exactly ? GST_SEEK_FLAG_ACCURATE.rawValue : 0))
        return gst_element_seek_simple(pointer(), GST_FORMAT_TIME, flags, gint64(time.clockTime)) != 0
    }

    package func pad(_ name: String) -> MediaPad? {
        gst_element_get_static_pad(pointer(), name).map { MediaPad(taking: $0) }
    }

    /// The element of this bin that the description named, at any depth.
    package func child<Element: MediaElement>(
        _ name: String, as type: Element.Type = MediaElement.self
    ) throws(GStreamer.Failure) -> Element {
        guard g_type_check_instance_is_a(pointer(), gst_bin_get_type()) != 0,
            let child = gst_bin_get_by_name(pointer(), name)
        else { throw .init("the pipeline has no element named \"\(name)\"") }
        return Element(taking: child)
    }

    private func query(
        _ call: (UnsafeMutablePointer<GstElement>?, GstFormat, UnsafeMutablePointer<gint64>?) -> gboolean
    ) -> Duration? {
        var nanoseconds: gint64 = -1
        return call(pointer(), GST_FORMAT_TIME, &nanoseconds) != 0 && nanoseconds >= 0 ? .nanoseconds(nanoseconds) : nil
    }
}

/// An element's input or output.
package final class MediaPad: MediaObject, @unchecked Sendable {
    /// The format now flowing, if one has been agreed.
    package var format: MediaFormat? {
        guard let caps = gst_pad_get_current_caps(pointer()) else { return nil }
        defer { gst_caps_unref(caps) }
        return MediaFormat(caps)
    }

    /// Shows each passing buffer to `handler` on the streaming thread; returning false drops it.
    package func probeBuffers(_ handler: @escaping @Sendable (MediaBuffer) -> Bool) {
        probe { info in
            gst_pad_probe_info_get_buffer(info).map { handler(MediaBuffer(raw: $0)) } ?? true
        }
    }

    /// Lets `change` rewrite each passing buffer. While `isWanted` says no, nothing is copied.
    ///
    /// It lasts only as long as this wrapper does.
    package func probeWritableBuffers(
        if isWanted: @escaping @Sendable () -> Bool,
        _ change: @escaping @Sendable (UnsafeMutableRawBufferPointer, MediaFormat?) -> Void
    ) {
        probe { [weak self] info in
            guard isWanted(), let self, let info,
                let buffer = gst_mini_object_make_writable(
                    info.pointee.data?.assumingMemoryBound(to: GstMiniObject.self))
            else { return true }
            info.pointee.data = UnsafeMutableRawPointer(buffer)
            var map = GstMapInfo()
            guard gst_buffer_map(gst_pad_probe_info_get_buffer(info), &map, GST_MAP_WRITE) != 0 else { return true }
            defer { gst_buffer_unmap(gst_pad_probe_info_get_buffer(info), &map) }
            change(.init(start: map.data, count: Int(map.size)), format)
            return true
        }
    }

    private typealias Probe = @Sendable (UnsafeMutablePointer<GstPadProbeInfo>?) -> Bool

    private func probe(_ handler: @escaping Probe) {
        gst_pad_add_probe(
            pointer(), GST_PAD_PROBE_TYPE_BUFFER,
            { _, info, box in
                CallbackBox<Probe>.handler(at: box)?(info) == false ? GST_PAD_PROBE_DROP : GST_PAD_PROBE_OK
            },
            CallbackBox<Probe>.retain(handler), { releaseCallbackBox($0) })
    }
}
