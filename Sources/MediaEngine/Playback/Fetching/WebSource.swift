import CGIO
import CGStreamer
import HearthBase
import HearthNet

/// The GStreamer element through which the player fetches everything.
///
/// Stock sources follow any redirect, and HLS and DASH demuxers make their own for whatever a manifest names. So this
/// one outranks them all, for every URI scheme that is installed, and opens only what `MediaAccess` allows.
enum WebSource {
    static let factory = "hearthwebsrc"

    /// Demuxers that open connections by themselves.
    private static let bypassers = ["hlsdemux2", "dashdemux2", "mssdemux2", "sdpdemux"]
    private static let readerKey = "hearthcast-reader"

    /// Safe to call often.
    static func register() { registered }

    static func reader(of element: MediaElement) -> WebReader? { reader(at: element.raw) }

    /// Gives an element that has not started yet another reader than its own.
    static func attach(_ reader: WebReader, to element: UnsafeMutableRawPointer) {
        let object = element.assumingMemoryBound(to: GObject.self)
        g_object_set_data_full(object, readerKey, CallbackBox.retain(reader)) { releaseCallbackBox($0) }
    }

    private static func reader(at element: UnsafeMutableRawPointer?) -> WebReader? {
        element.flatMap {
            CallbackBox<WebReader>.handler(at: g_object_get_data($0.assumingMemoryBound(to: GObject.self), readerKey))
        }
    }

    private static let registered: Void = {
        GStreamer.start()
        for name in bypassers {
            guard let feature = gst_registry_lookup_feature(gst_registry_get(), name) else { continue }
            gst_plugin_feature_set_rank(feature, GST_RANK_NONE.rawValue)
            gst_object_unref(.init(feature))
        }
        let type = g_type_register_static_simple(
            gst_base_src_get_type(), "HearthWebSrc", guint(MemoryLayout<GstBaseSrcClass>.size),
            { type, _ in type.map(WebSource.setUpClass) }, guint(MemoryLayout<GstBaseSrc>.size),
            { instance, _ in instance.map { WebSource.setUpInstance($0) } }, GTypeFlags(0))
        var handler = GInterfaceInfo()
        handler.interface_init = { interface, _ in interface.map(WebSource.setUpURIHandler) }
        g_type_add_interface_static(type, gst_uri_handler_get_type(), &handler)
        gst_element_register(nil, factory, GST_RANK_PRIMARY.rawValue * 2, type)
    }()

    private static func setUpClass(_ type: UnsafeMutableRawPointer) {
        let element = type.assumingMemoryBound(to: GstElementClass.self)
        gst_element_class_set_metadata(element, "Web source", "Source/Network", "Fetches media", Product.name)
        let anything = gst_caps_new_any()
        gst_element_class_add_pad_template(element, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, anything))
        gst_caps_unref(anything)

        let source = type.assumingMemoryBound(to: GstBaseSrcClass.self)
        source.pointee.is_seekable = { WebSource.reader(at: $0)?.resource?.canSeek == true ? 1 : 0 }
        source.pointee.get_size = { source, size in
            guard let length = WebSource.reader(at: source)?.resource?.length else { return 0 }
            size?.pointee = guint64(length)
            return 1
        }
        source.pointee.query = { source, query in
            guard query?.pointee.type == GST_QUERY_SCHEDULING, WebSource.reader(at: source)?.wantsRandomAccess != true
            else {
                let parent = g_type_class_peek(gst_base_src_get_type())?.assumingMemoryBound(to: GstBaseSrcClass.self)
                return parent?.pointee.query(source, query) ?? 0
            }
            gst_query_add_scheduling_mode(query, GST_PAD_MODE_PUSH)
            return 1
        }
        source.pointee.unlock = { WebSource.succeed($0) { $0.setInterrupted(true) } }
        source.pointee.unlock_stop = { WebSource.succeed($0) { $0.setInterrupted(false) } }
        source.pointee.start = { WebSource.succeed($0) { $0.setInterrupted(false) } }
        source.pointee.stop = { WebSource.succeed($0) { $0.disconnect() } }
        source.pointee.create = { source, offset, count, buffer in
            guard let source, let buffer else { return GST_FLOW_ERROR }
            return WebSource.fill(buffer, from: source, at: Int(clamping: offset), count: Int(count))
        }
    }

    private static func succeed(_ element: UnsafeMutableRawPointer?, _ body: (WebReader) -> Void) -> gboolean {
        reader(at: element).map(body) == nil ? 0 : 1
    }

    private static func setUpInstance(_ instance: UnsafeMutableRawPointer) {
        attach(WebReader(), to: instance)
        let source = instance.assumingMemoryBound(to: GstBaseSrc.self)
        gst_base_src_set_blocksize(source, 32 << 10)
        gst_base_src_set_automatic_eos(source, 0)
    }

    private static func setUpURIHandler(_ interface: UnsafeMutableRawPointer) {
        let handler = interface.assumingMemoryBound(to: GstURIHandlerInterface.self)
        handler.pointee.get_type = { _ in GST_URI_SRC }
        handler.pointee.get_protocols = { _ in WebSource.schemes }
        handler.pointee.get_uri = { g_strdup(WebSource.reader(at: UnsafeMutableRawPointer($0))?.url ?? "") }
        handler.pointee.set_uri = { handler, uri, _ in
            WebSource.succeed(UnsafeMutableRawPointer(handler)) { $0.url = uri.map { String(cString: $0) } ?? "" }
        }
    }

    /// Every scheme that an installed source takes, as a C array that is never changed or freed.
    nonisolated(unsafe) private static let schemes: UnsafePointer<UnsafePointer<CChar>?> = {
        var names: Set = ["http", "https"]
        InstalledElements.visit { factory in
            guard gst_element_factory_get_uri_type(factory) == GST_URI_SRC,
                var scheme = gst_element_factory_get_uri_protocols(factory)
            else { return }
            while let name = scheme.pointee {
                names.insert(String(cString: name))
                scheme += 1
            }
        }
        let array = UnsafeMutablePointer<UnsafePointer<CChar>?>.allocate(capacity: names.count + 1)
        array.initialize(from: names.map { UnsafePointer(g_strdup($0)) } + [nil], count: names.count + 1)
        return UnsafePointer(array)
    }()

    private static func fill(
        _ buffer: UnsafeMutablePointer<UnsafeMutablePointer<GstBuffer>?>, from source: UnsafeMutablePointer<GstBaseSrc>,
        at offset: Int, count: Int
    ) -> GstFlowReturn {
        guard let reader = reader(at: source) else { return GST_FLOW_ERROR }
        do {
            let bytes = try reader.read(at: offset, count: count)
            if offset == 0, let resource = reader.resource { describe(resource, to: source) }
            guard !bytes.isEmpty else { return GST_FLOW_EOS }
            buffer.pointee = bytes.withUnsafeBytes { gst_buffer_new_memdup($0.baseAddress, gsize($0.count)) }
            buffer.pointee?.pointee.offset = guint64(offset)
            return GST_FLOW_OK
        } catch is CancellationError {
            return GST_FLOW_FLUSHING
        } catch {
            gst_element_message_full(
                UnsafeMutableRawPointer(source).assumingMemoryBound(to: GstElement.self), GST_MESSAGE_ERROR,
                gst_resource_error_quark(), gint(GST_RESOURCE_ERROR_READ.rawValue), g_strdup(Failure(error).message),
                nil, #fileID, #function, #line)
            return GST_FLOW_ERROR
        }
    }

    private static func describe(_ resource: WebResource, to source: UnsafeMutablePointer<GstBaseSrc>) {
        if let length = resource.length { source.pointee.segment.duration = guint64(length) }
        guard let caps = caps(for: resource).flatMap({ gst_caps_from_string($0) }) else { return }
        gst_base_src_set_caps(source, caps)
        gst_caps_unref(caps)
    }

    /// For streams that cannot be recognised by their bytes, as an SRT file cannot if it is short.
    private static func caps(for resource: WebResource) -> String? {
        let headers = resource.headers
        if let interval = headers["icy-metaint"].flatMap({ Int32($0) }), interval > 0 {
            return "application/x-icy,metadata-interval=\(interval)"
        }
        let isSRT = WebAddress(resource.url)?.path.lowercased().hasSuffix(".srt") == true
        if isSRT || ["text/srt", "application/x-subrip"].contains(headers.contentType) {
            return "application/x-subtitle"
        }
        guard headers.contentType == "audio/l16" else { return nil }
        func parameter(_ name: String) -> Substring? {
            let fields = headers["Content-Type"]?.lowercased().split(separator: ";").compactMap { $0.split(once: "=") }
            return fields?.first { $0.before.trimmed == name }?.after
        }
        let channels = Quantity.channels.read(parameter("channels")) ?? 2
        // Past two, the parser fails without a mask. These are the usual layouts, and 0 leaves the channels unplaced.
        let mask = [3: "7", 4: "33", 5: "37", 6: "3f", 7: "13f", 8: "c3f"][channels] ?? "0"
        let layout = channels > 2 ? ",channel-mask=(bitmask)0x\(mask)" : ""
        let shape = "rate=\(Quantity.sampleRate.read(parameter("rate")) ?? 44_100),channels=\(channels)\(layout)"
        return "audio/x-unaligned-raw,format=S16BE,layout=interleaved,\(shape)"
    }
}
