import COpus
import MediaModel
import Synchronization

/// Sends a live stream to a WebRTC receiver as it is. The receiver reorders it and conceals what was lost.
package final class WebRTCSink: LiveSink {
    /// A browser holds the picture back only until it is within 30 ms of the sound, and does not count its sound
    /// server's delay. Reporting the sound as this much older makes it close part of that gap.
    private static let soundLead = Duration.milliseconds(15)
    /// The longest packet that Opus allows is 120 ms.
    private static let packetLengths = 1...5760

    private let sender: WebRTCSender
    private let keepsLipSync: Bool
    private let timeline = Mutex(OpusTimeline())
    private let start = ContinuousClock.now

    /// - Parameter keepsLipSync: Whether a browser may hold the picture back while there is sound to match.
    package init(_ sender: WebRTCSender, keepsLipSync: Bool = true) {
        self.sender = sender
        self.keepsLipSync = keepsLipSync
    }

    package var codec: VideoCodec? { sender.codec }
    package var linkRate: Int? { sender.linkRate }

    package func send(_ picture: LivePicture) { sender.send(picture, waitsForSound: keepsLipSync && picture.hasSound) }

    package func send(beginning: LivePicture) {
        sender.send(beginning, isWhole: false, waitsForSound: keepsLipSync && beginning.hasSound)
    }

    package func send(_ sound: LiveSound) {
        let size = Int32(clamping: sound.opus.count)
        let length = Int(opus_packet_get_nb_samples(sound.opus, size, Int32(LiveSound.sampleRate)))
        guard Self.packetLengths.contains(length) else { return }
        let now = ContinuousClock.now
        let timestamp = timeline.withLock { $0.timestamp(of: sound.number, length: length, arrivedAt: now - start) }
        sender.forwardOpus(
            sound.opus, sequence: UInt16(truncatingIfNeeded: sound.number), timestamp: timestamp,
            capturedAt: sound.capturedAt.map { $0 - Self.soundLead } ?? now)
    }
}
