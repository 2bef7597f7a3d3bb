/// Takes live media for one viewer or listener. Both kinds are handed over on the source's threads, and must not block.
package protocol LiveSink: Sendable {
    /// The codec in which it takes the picture, or nil if it wants none.
    var codec: VideoCodec? { get }
    /// What the link carries, in bits a second, if the transport can tell.
    var linkRate: Int? { get }
    /// For a viewer that cannot ask for keyframes: how often it needs one.
    var keyframeInterval: Duration? { get }
    /// For a viewer that needs a steady stream: the longest time between frames.
    var idleInterval: Duration? { get }

    func send(_ picture: LivePicture)
    /// The slices so far of a frame that is still being encoded, and is no keyframe. The whole frame follows.
    func send(beginning: LivePicture)
    func send(_ sound: LiveSound)
    func send(_ music: LiveMusic)
    /// The source has stalled, so the last picture is stale.
    func noteInterruption()
}

extension LiveSink {
    package var codec: VideoCodec? { .h264 }
    package var linkRate: Int? { nil }
    package var keyframeInterval: Duration? { nil }
    package var idleInterval: Duration? { nil }

    package func send(_ picture: LivePicture) {}
    package func send(beginning: LivePicture) {}
    package func send(_ sound: LiveSound) {}
    package func send(_ music: LiveMusic) {}
    package func noteInterruption() {}
}
