import CScreen
import MediaModel

/// The renditions of one picture. Each is encoded only while someone watches it. It is used by one thread.
final class Encodings {
    typealias Instant = ContinuousClock.Instant

    private let h264: EncoderChoice
    private var running: [VideoRendition: Encoding] = [:]

    init(h264: EncoderChoice) { self.h264 = h264 }

    /// What the full tier has needed lately, in bits a second.
    var usage: Int { Int(running.filter { $0.key.tier == .full }.values.map(\.usage.bitsPerSecond).max() ?? 0) }

    /// Notes what has changed in the picture, and sends each frame that is due.
    func send(
        _ picture: Picture, changed: [hc_rect], at now: Instant, lastSound: Instant?,
        for demands: [VideoRendition: PictureDemand], to output: any LiveOutput
    ) throws {
        let size = (picture.width, picture.height)
        func live(_ video: VideoFrame) -> LivePicture {
            var live = LivePicture(video, capturedAt: now)
            (live.width, live.height) = size
            live.noteSound(lastHeard: lastSound)
            return live
        }
        for rendition in VideoRendition.all {
            guard let demand = demands[rendition] else {
                running[rendition] = nil
                continue
            }
            let tier = rendition.tier
            let encoding =
                running[rendition] ?? Encoding(rendition.codec == .vp8 ? .vp8 : h264, frameInterval: tier.frameInterval)
            running[rendition] = encoding
            let frame = try encoding.frame(of: picture, changed: changed, demand: demand, now: now) {
                output.send(beginning: live($0), to: tier)
            }
            if let frame { output.send(live(frame), to: tier) }
        }
    }
}
