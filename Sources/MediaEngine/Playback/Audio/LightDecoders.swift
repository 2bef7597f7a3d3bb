import CGStreamer

/// Keeps libav out of MP3 and AAC music where smaller decoders are installed. Loading it takes over 30 MB.
enum LightDecoders {
    private static let substitutes = [
        "avdec_mp3": "mpg123audiodec", "avdec_mp3float": "mpg123audiodec", "avdec_aac": "faad",
        "avdec_aac_fixed": "faad",
    ]

    /// Has a `decodebin` pass over libav's decoders for them.
    static func prefer(in decoder: MediaElement) {
        typealias Choice = @convention(c) (gpointer?, gpointer?, gpointer?, gpointer?) -> Int32
        let choose: Choice = { _, _, _, factory in
            let use = Int32(0)
            let skip = Int32(2)
            let name = String(taking: gst_object_get_name(factory?.assumingMemoryBound(to: GstObject.self))) ?? ""
            return LightDecoders.substitutes[name].map(GStreamer.hasElement) == true ? skip : use
        }
        let callback = unsafeBitCast(choose, to: GCallback.self)
        g_signal_connect_data(decoder.raw, "autoplug-select", callback, nil, nil, GConnectFlags(0))
    }

    /// faad gives nothing for the first packet, and then stamps each buffer with the time of the packet before.
    static func stampsEarly(_ element: MediaElement) -> Bool { element.typeName == "GstFaad" }
}
