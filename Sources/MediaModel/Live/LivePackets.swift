/// One frame of a live picture.
package struct LivePicture: Sendable {
    package let video: VideoFrame
    /// In pixels; 0 if the source passes frames on without knowing.
    package var width = 0
    package var height = 0
    package let capturedAt: ContinuousClock.Instant
    /// Whether the stream's sound has been audible in the last few seconds.
    package var hasSound = false

    package init(_ video: VideoFrame, capturedAt: ContinuousClock.Instant) {
        self.video = video
        self.capturedAt = capturedAt
    }

    /// Whether sound that was last audible at that time still counts as playing.
    package mutating func noteSound(lastHeard: ContinuousClock.Instant?) {
        hasSound = lastHeard.map { capturedAt - $0 < .seconds(5) } ?? false
    }
}

/// One packet of live sound: stereo Opus at 48 kHz.
package struct LiveSound: Sendable {
    package static let sampleRate = 48_000

    package let opus: [UInt8]
    /// Its place in the stream. Packets can come out of order, and some never.
    package let number: Int
    /// When it was played at its source. Nil if that is another machine, which does not tell.
    package let capturedAt: ContinuousClock.Instant?

    package init(opus: [UInt8], number: Int, capturedAt: ContinuousClock.Instant? = nil) {
        self.opus = opus
        self.number = number
        self.capturedAt = capturedAt
    }

    /// Opus writes digital silence in three bytes.
    package var isSilent: Bool { opus.count <= 3 }
}
