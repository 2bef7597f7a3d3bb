import HearthNet

/// An encoded frame of the screen.
package struct ScreenFrame: Sendable {
    package let video: VideoFrame
    package let width: Int
    package let height: Int
    package let capturedAt: ContinuousClock.Instant
    /// Whether anything has been heard in the last few seconds.
    let hasSound: Bool
}

/// Where one viewer's frames and sound go. Both are handed over on capturing threads, and must not block.
package protocol ScreenSink: Sendable {
    /// What the link carries, in bits a second, if the transport can tell.
    var linkRate: Int? { get }
    /// For a viewer that cannot ask for keyframes: how often it needs one.
    var keyframeInterval: Duration? { get }
    /// For a viewer that needs a steady stream: the longest time between frames.
    var idleInterval: Duration? { get }
    func send(_ frame: ScreenFrame)
    func send(_ sound: ScreenSound)
}

extension WebRTCSender: ScreenSink {
    /// A browser holds the picture back only until it is within 30 ms of the sound, and does not count its sound
    /// server's delay. Reporting the sound as this much older makes it close part of that gap.
    private static let soundLead = Duration.milliseconds(15)

    package var keyframeInterval: Duration? { nil }
    package var idleInterval: Duration? { nil }

    package func send(_ frame: ScreenFrame) {
        send(frame.video, capturedAt: frame.capturedAt, waitsForSound: frame.hasSound)
    }

    package func send(_ sound: ScreenSound) {
        forwardOpus(
            sound.opus, sequence: UInt16(truncatingIfNeeded: sound.number),
            timestamp: UInt32(truncatingIfNeeded: sound.number * ScreenSound.samples),
            capturedAt: sound.capturedAt - Self.soundLead)
    }
}
