import CGIO
import CGStreamer

/// What GStreamer's registry lists. Reading it loads no plugin.
enum InstalledElements {
    /// A kind of file: what it takes to unpack and decode its usual content, and the names that it goes by.
    private static let formats: [(needs: [String], types: String)] = [
        (["audio/mpeg,mpegversion=1,layer=3"], "audio/mpeg audio/mp3 audio/x-mpeg"),
        (["audio/x-flac"], "audio/flac audio/x-flac"),
        (["audio/x-wav"], "audio/wav audio/x-wav audio/wave"),
        (["audio/x-aiff"], "audio/aiff audio/x-aiff"),
        (["audio/x-unaligned-raw"], "audio/L16"),
        (["audio/mpeg,mpegversion=4"], "audio/aac audio/aacp audio/x-aac audio/vnd.dlna.adts"),
        (["video/quicktime", "audio/mpeg,mpegversion=4"], "audio/mp4 audio/m4a audio/x-m4a"),
        (["application/ogg", "audio/x-vorbis"], "audio/ogg audio/x-ogg application/ogg"),
        (["application/ogg", "audio/x-opus"], "audio/opus"),
        (["video/x-matroska", "audio/x-opus"], "audio/webm audio/x-matroska"),
        (["video/x-ms-asf", "audio/x-wma"], "audio/x-ms-wma"),
        (["audio/x-wavpack"], "audio/x-wavpack"),
        (["audio/x-ac3"], "audio/ac3"),
        (["application/x-hls"], "application/vnd.apple.mpegurl application/x-mpegurl"),
        (["application/dash+xml"], "application/dash+xml"),
        ([], "audio/x-mpegurl audio/mpegurl audio/x-scpls"),
        (["video/quicktime", "video/x-h264"], "video/mp4 video/quicktime video/x-m4v"),
        (["video/x-matroska", "video/x-h264"], "video/x-matroska video/x-mkv"),
        (["video/webm", "video/x-vp8"], "video/webm"),
        (["video/x-msvideo", "video/mpeg,mpegversion=4,systemstream=false"], "video/avi video/x-msvideo"),
        (["video/mpegts", "video/x-h264"], "video/mp2t video/vnd.dlna.mpeg-tts"),
        (["video/mpeg,systemstream=true", "video/mpeg,mpegversion=2,systemstream=false"], "video/mpeg"),
        (["application/ogg", "video/x-theora"], "video/ogg"),
        (["video/x-ms-asf", "video/x-wmv"], "video/x-ms-wmv"),
        (["image/jpeg"], "image/jpeg"),
        (["image/png"], "image/png"),
        (["image/webp"], "image/webp"),
    ]

    /// The MIME types that can be played with the installed plugins.
    static func mimeTypes(withPictures: Bool) -> [String] {
        WebSource.register()
        var readers: [OpaquePointer] = []
        visit { factory in
            let role = gst_element_factory_get_metadata(factory, "klass").map { String(cString: $0) } ?? ""
            let rank = gst_plugin_feature_get_rank(.init(factory))
            // A parser alone decodes nothing, except raw samples.
            let reads = role.split(separator: "/").contains { $0 == "Decoder" || $0 == "Demuxer" }
            let isAutoplugged = rank > 0 && !role.hasSuffix("Bin/Decoder")
            if reads, isAutoplugged { readers.append(factory) }
        }
        let playable = formats.filter { format in
            format.needs.allSatisfy { need in
                let caps = gst_caps_from_string(need)
                defer { gst_caps_unref(caps) }
                if need == "audio/x-unaligned-raw" { return GStreamer.hasElement("unalignedaudioparse") }
                return readers.contains { gst_element_factory_can_sink_any_caps($0, caps) != 0 }
            }
        }
        let types = playable.flatMap { $0.types.split(separator: " ").map(String.init) }
        return types.filter { withPictures || !$0.hasPrefix("video/") && !$0.hasPrefix("image/") }
    }

    /// The registry keeps each factory alive.
    static func visit(_ body: (OpaquePointer) -> Void) {
        let list = gst_registry_get_feature_list(gst_registry_get(), gst_element_factory_get_type())
        defer { gst_plugin_feature_list_free(list) }
        var node = list
        while let current = node {
            OpaquePointer(current.pointee.data).map(body)
            node = current.pointee.next
        }
    }
}
