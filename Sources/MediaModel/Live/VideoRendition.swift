/// The codecs of live pictures.
package enum VideoCodec: CaseIterable, Sendable {
    case h264
    /// For browsers that have no H.264.
    case vp8
}

/// One encoding of a screen, which all who watch in that codec and on that tier share.
package struct VideoRendition: Hashable, Sendable {
    /// The one that is most watched comes first.
    package static let all = Tier.allCases.flatMap { tier in VideoCodec.allCases.map { VideoRendition($0, tier) } }

    package let codec: VideoCodec
    package let tier: Tier

    package init(_ codec: VideoCodec, _ tier: Tier) {
        self.codec = codec
        self.tier = tier
    }
}
