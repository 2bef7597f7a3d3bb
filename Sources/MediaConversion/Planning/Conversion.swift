import HearthBase
import MediaModel

/// How to turn some media into a form that a player takes, stream by stream.
package struct Conversion: Equatable, Sendable {
    package let format: StreamFormat
    /// In the player's own spelling.
    package var mimeType: String
    package var copiesAudio = false
    package var copiesVideo = false
    /// Of sound that is encoded.
    package var sampleRate = 48_000
    package var channels = 2
    package var duration: Double?

    /// The streams that are taken. With neither, it is the first of each kind.
    package var video: MediaStream?
    package var audio: MediaStream?
    /// The index of picture subtitles that are burnt in.
    package var burntSubtitles: Int?
    /// Of a picture that is encoded.
    package var size: PictureSize?
    /// Whether a time in the source is found only by reading up to it.
    package var readsFromStart = false
    /// Whether the source is an MPEG transport or program stream, whose streams each begin at a time of their own.
    package var isBroadcast = false
    /// Whether its AAC is framed as a broadcast's is, which MP4 must undo.
    package var hasFramedAAC = false
    /// Whether the picture is in a container that describes it, and is known to be stored in the order of showing.
    package var isPictureInOrder = false
    /// Whether the source is a photo, which is shown for all of `duration`.
    package var isStill = false

    package init(_ format: StreamFormat, mimeType: String) {
        self.format = format
        self.mimeType = mimeType
    }

    package var encodesVideo: Bool { format.kind == .video && !copiesVideo }

    /// The exact size, for WAV, in which a byte's place tells its time. Nil past the format's 4 GB.
    package var length: Int? {
        guard format == .wav, let duration else { return nil }
        let size = WaveHeader.size + Int(clamping: duration * Double(sampleRate)) * frameSize
        return size <= UInt32.max ? size : nil
    }

    /// Whether a player can find any time in it. In any other, the hub seeks by starting another stream.
    package var isSeekable: Bool { length != nil || format.isHLS && duration != nil }

    var frameSize: Int { channels * 2 }
    var waveHeader: [UInt8] { WaveHeader.bytes(sampleRate: sampleRate, channels: channels, length: length) }

    package var transfer: Transfer {
        let isPicture = format == .jpg
        let seeksByTime = duration != nil && !isPicture && !format.isHLS
        return .converted(isPicture: isPicture, seeksByTime: seeksByTime, seeksByBytes: isSeekable)
    }
}
