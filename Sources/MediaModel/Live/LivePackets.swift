import HearthBase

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

/// What a source gives that has never compressed its sound, and knows what that is.
package enum LiveMusic: Sendable {
    /// Stereo, interleaved, as it is due.
    case samples([Int16])
    case titles(LiveTitles)
    /// Its listener has paused or sought: what has not been heard yet should not be.
    case flush
    /// Nothing more comes for now, and what has come should be heard to its end.
    case end

    package static let sampleRate = 44_100
}

/// The names and the cover of what a live source plays.
package struct LiveTitles: Equatable, Sendable {
    package var title: String?
    package var artist: String?
    package var album: String?
    package var cover: Cover?

    package init() {}

    package struct Cover: Equatable, Sendable {
        package let bytes: [UInt8]
        package let mimeType: String
        /// Differs between pictures.
        package let tag: String

        /// Nil for anything but a JPEG or a PNG.
        package init?(_ bytes: [UInt8]) {
            let signatures: [String: [UInt8]] = ["image/jpeg": [0xFF, 0xD8], "image/png": [0x89, 0x50, 0x4E, 0x47]]
            guard let type = signatures.first(where: { bytes.starts(with: $0.value) })?.key else { return nil }
            self.bytes = bytes
            mimeType = type
            tag = Digest.sha256(bytes).prefix(8).hex
        }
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
