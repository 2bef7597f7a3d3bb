/// Gives timed packets of picture, sound or both.
package protocol LiveSource: Sendable {
    /// The codec that costs it least: the one that it receives, if it passes frames on.
    var codec: VideoCodec { get }
    /// Whether it makes a keyframe whenever one is demanded. If not, its stream keeps the frames since the last one,
    /// so that a new viewer has a picture at once.
    var makesKeyframes: Bool { get }

    /// Sends until cancelled, and lets go of what it captures before it returns. It may then be run again.
    func run(into output: any LiveOutput) async throws
    /// For a source that does not read `demands`: some viewer cannot go on without a keyframe.
    func requestKeyframe()
    /// For the same: no viewer's link carries more bits a second than this.
    func limitRate(to bitsPerSecond: Int)
}

extension LiveSource {
    package var codec: VideoCodec { .h264 }
    package var makesKeyframes: Bool { false }
    package func requestKeyframe() {}
    package func limitRate(to bitsPerSecond: Int) {}
}

/// Where a source sends. Each call reaches every sink before it returns.
package protocol LiveOutput: Sendable {
    func send(_ picture: LivePicture, to tier: Tier)
    /// See `LiveSink.send(beginning:)`.
    func send(beginning: LivePicture, to tier: Tier)
    func send(_ sound: LiveSound)
    func send(_ music: LiveMusic)
    func noteInterruption()

    /// For a source that encodes: what each rendition's viewers need. One that nobody watches is left out.
    ///
    /// - Parameter usage: What the full tier has needed lately, in bits a second.
    func demands(usage: Int) -> [VideoRendition: PictureDemand]
}

/// What the viewers of one encoding need, taken together.
package struct PictureDemand: Sendable {
    /// The rates, in bits a second, that a link is ever taken to carry.
    package static let linkRates = 200_000...40_000_000

    package var bitsPerSecond: Int
    package var wantsKeyframe: Bool
    package var keyframeInterval: Duration?
    /// The longest time without a frame, so that a still screen is not taken for a dead one.
    package var idleInterval = Duration.milliseconds(500)

    package init(bitsPerSecond: Int, wantsKeyframe: Bool = false, keyframeInterval: Duration? = nil) {
        self.bitsPerSecond = bitsPerSecond
        self.wantsKeyframe = wantsKeyframe
        self.keyframeInterval = keyframeInterval
    }
}
