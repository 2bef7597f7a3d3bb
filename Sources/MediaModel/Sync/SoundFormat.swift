/// How sound travels to a room that is told when to play it.
package struct SoundFormat: Hashable, Sendable {
    /// PCM is little-endian, with 24 bits in three bytes. A packet holds whole FLAC frames, or one packet of Opus.
    package enum Codec: String, Sendable { case pcm, flac, opus }

    package let codec: Codec
    package let rate: Int
    package let channels: Int
    package let bits: Int

    /// Nil for one that the hub can neither make nor play.
    package init?(_ codec: Codec, rate: Int, channels: Int, bits: Int) {
        let isPossible =
            switch codec {
            case .pcm: [16, 24, 32].contains(bits)
            case .flac: [16, 24].contains(bits)
            case .opus: [8000, 12_000, 16_000, 24_000, 48_000].contains(rate)
            }
        guard isPossible, (8000...384_000).contains(rate), (1...2).contains(channels) else { return nil }
        self.init(checked: codec, rate: rate, channels: channels, bits: bits)
    }

    private init(checked codec: Codec, rate: Int, channels: Int, bits: Int) {
        self.codec = codec
        self.rate = rate
        self.channels = channels
        self.bits = bits
    }

    /// What the hub's live streams are made of.
    package static let live = SoundFormat(checked: .pcm, rate: 48_000, channels: 2, bits: 16)

    package static let compactDisc = SoundFormat(checked: .pcm, rate: 44_100, channels: 2, bits: 16)

    /// Of PCM.
    package var frameBytes: Int { channels * bits / 8 }
}

/// A piece of sound, and when its first sample is to be heard, on the leader's clock.
package struct TimedPacket: Equatable, Sendable {
    package var time: Microseconds
    package let bytes: [UInt8]

    package init(time: Microseconds, bytes: [UInt8]) {
        self.time = time
        self.bytes = bytes
    }
}

/// What a leader sends to a room, in order.
package enum StreamEvent: Equatable, Sendable {
    /// The packets that follow are in this format. FLAC's header is `fLaC` and STREAMINFO.
    case start(SoundFormat, header: [UInt8])
    case sound([TimedPacket])
    /// Drops what has not been heard. More sound follows.
    case clear
    /// The same, and nothing follows until another start.
    case end
}

/// Which of the two channels a room plays.
package enum Side: String, Codable, CaseIterable, Sendable {
    case both, left, right
}
