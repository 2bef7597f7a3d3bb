import MediaModel

/// One stream of picture or sound, as both sides have agreed on it.
struct AgreedTrack {
    let payloadType: UInt8
    /// Nil for sound, which is Opus.
    let codec: VideoCodec?
    /// What this side calls it, if this side sends it.
    let source = UInt32.random(in: 1 ... .max)
    let playoutDelayID: UInt8?
    /// Set if the receiver reports when each packet with this extension arrived.
    let transportSequenceID: UInt8?
    let takesRateLimit: Bool

    init(payloadType: UInt8, codec: VideoCodec?, in section: MediaSection) {
        let feedback = section.values("rtcp-fb", of: payloadType)
        self.payloadType = payloadType
        self.codec = codec
        playoutDelayID = section.extensionID(MediaSection.playoutDelay)
        transportSequenceID =
            feedback.contains("transport-cc") ? section.extensionID(MediaSection.transportSequence) : nil
        takesRateLimit = feedback.contains("goog-remb")
    }
}
