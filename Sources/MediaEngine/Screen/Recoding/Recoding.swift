import CScreen
import Dispatch
import HearthBase
import MediaModel
import Synchronization

/// A thread that decodes a source's frames and encodes other renditions of them, until it is ended.
///
/// When it falls behind, it decodes all that waits and encodes only the newest.
final class Recoding: Sendable {
    private static let mostWaiting = 200
    /// With no new frame, it looks this often whether a keyframe or a repeat is due.
    private static let idlePause = DispatchTimeInterval.milliseconds(30)

    /// Nil once it has been ended.
    private let waiting: Mutex<[LivePicture]?>
    private let arrival = DispatchSemaphore(value: 0)

    /// - Parameter pictures: From the last keyframe on, or none.
    init(
        of source: any LiveSource, startingWith pictures: [LivePicture], to output: any LiveOutput,
        demands: @escaping @Sendable () -> [VideoRendition: PictureDemand]
    ) {
        waiting = Mutex(pictures)
        startThread(named: "recoding") {
            Log.detail("Recoding has started.")
            do { try self.work(source, output, demands) } catch {
                Log.complain("A screen cannot be encoded again for some of its viewers. \(Failure(error))")
            }
            Log.detail("Recoding has stopped.")
        }
    }

    /// After an overflow, nothing is taken until a keyframe.
    func add(_ picture: LivePicture) {
        waiting.withLock { waiting in
            if picture.video.isKeyframe { waiting?.removeAll() }
            if waiting?.count ?? 0 < Self.mostWaiting { waiting?.append(picture) }
        }
        arrival.signal()
    }

    func end() {
        waiting.withLock { $0 = nil }
        arrival.signal()
    }

    private func work(
        _ source: any LiveSource, _ output: any LiveOutput, _ demands: () -> [VideoRendition: PictureDemand]
    )
        throws
    {
        try VideoDecoder.checkInstalled()
        let decoder = VideoDecoder()
        let encodings = Encodings(h264: .software)
        let picture = Picture()
        var lastSound: ContinuousClock.Instant?
        while let frames = waiting.withLock({ waiting in waiting.map { _ in exchange(&waiting, with: []) ?? [] } }) {
            var isGood = picture.width > 0
            for frame in frames { isGood = decoder.decode(frame.video) }
            var decoded = decoder.picture
            let isNew = isGood && !frames.isEmpty && hc_picture_copy(&picture.raw, &decoded)
            if frames.count == Self.mostWaiting { decoder.awaitKeyframe() }
            if !isGood { source.requestKeyframe() }
            if let newest = frames.last { lastSound = newest.hasSound ? newest.capturedAt : nil }
            if picture.width > 0 {
                let whole = hc_rect(x: 0, y: 0, width: picture.raw.width, height: picture.raw.height)
                try encodings.send(
                    picture, changed: isNew ? [whole] : [], at: .now, lastSound: lastSound, for: demands(), to: output)
            }
            _ = arrival.wait(timeout: .now() + Self.idlePause)
        }
    }
}
