import CScreen
import HearthBase
import MediaModel

/// One rendition of the screen, shared by its viewers. It decides when a frame is due, and of what kind.
final class Encoding {
    typealias Instant = ContinuousClock.Instant

    typealias Demand = PictureDemand

    /// However often they are asked for, keyframes are this far apart.
    private static let keyframeSpacing = Duration.milliseconds(250)

    private(set) var usage = RateMeter()
    private let frameInterval: Duration
    private var choice: EncoderChoice
    private var encoder: (any VideoEncoder)?
    private var size = (width: 0, height: 0)
    private var quality = QualityControl()
    /// Since the last frame. Nil stands for everything.
    private var changes: [hc_rect]? = []
    private var last: (frame: Instant, keyframe: Instant)?

    /// - Parameter frameInterval: The shortest time between frames.
    init(_ choice: EncoderChoice, frameInterval: Duration) {
        self.choice = choice
        self.frameInterval = frameInterval
    }

    /// Notes what has changed in the picture, and returns a frame if one is due.
    func frame(
        of picture: Picture, changed: [hc_rect], demand: Demand, now: Instant,
        onBeginning: @escaping (VideoFrame) -> Void = { _ in }
    ) throws -> VideoFrame? {
        changes = changes.flatMap { $0.count < 64 ? $0 + changed : nil }
        if size != (picture.width, picture.height) {
            encoder = nil
            last = nil
            size = (picture.width, picture.height)
        }
        // Eight bits a second for each pixel is enough for film, so a fast link is not filled for nothing.
        let rate = min(demand.bitsPerSecond / 10 * 9, max(8 * size.width * size.height, 2_000_000))
        quality.advance(to: now, bitsPerSecond: rate)

        let pause = last.map { now - $0.frame } ?? .seconds(60)
        let sinceKeyframe = last.map { now - $0.keyframe } ?? .seconds(60)
        let keyframeInterval =
            demand.wantsKeyframe ? Self.keyframeSpacing : (demand.keyframeInterval ?? .seconds(Int32.max))
        let isKeyframe = last == nil || sinceKeyframe >= keyframeInterval
        let isWorthSending =
            isKeyframe || changes?.isEmpty != true || (quality.canSharpen && pause >= .milliseconds(100))
        guard !quality.isOverloaded, pause >= (isWorthSending ? frameInterval : demand.idleInterval) else {
            return nil
        }

        let quantiser = quality.nextQuantiser(isKeyframe: isKeyframe, pixels: size.width * size.height)
        let frame = try encode(
            picture,
            .init(
                changes: changes, isKeyframe: isKeyframe, quantiser: quantiser, bitsPerSecond: rate,
                onBeginning: onBeginning))
        quality.add(frameBytes: frame.byteCount)
        usage.add(bytes: frame.byteCount, at: now)
        changes = []
        last = (now, frame.isKeyframe ? now : now - sinceKeyframe)
        return frame
    }

    /// Hardware that fails, as it may at a size that its trial did not use, gives way to x264.
    private func encode(_ picture: Picture, _ request: EncodingRequest) throws -> VideoFrame {
        do {
            let encoder = try encoder ?? choice.makeEncoder(for: picture)
            self.encoder = encoder
            return try encoder.encode(picture, request)
        } catch  where choice.isElement {
            Log.note("\(Failure(error).message) x264 takes over.")
            choice = .software
            encoder = nil
            return try encode(picture, request)
        }
    }
}
